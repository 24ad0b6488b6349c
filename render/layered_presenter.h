#pragma once

#include "engine/run/streamer.h"
#include "render/presenter.h"

namespace warplight {

/// Shows a result that is too large for a texture or for the device's memory, as two layers that
/// are streamed through the host: all of it reduced, and over that the part in view, as finely as
/// the zoom needs. It belongs to the worker's thread. The caller shows each picture that it is
/// given before it asks for another.
class LayeredPresenter {
 public:
  LayeredPresenter(const Processor& processor, bool has_gl) : processor_(processor) {
    if (has_gl) mipmaps_.emplace();
  }

  /// While the pipeline stays the same, only a layer that the viewport has left is computed.
  Presented present(const Pipeline& pipeline, const Viewport& viewport,
                    const std::stop_token& stop);
  /// For when another presenter has made the newest picture.
  void retire();

 private:
  struct Layer {
    std::shared_ptr<Texture> texture;
    Picture picture;
    ToneCounts tones;
    int halvings = 0;
    Size reduced;  ///< The whole result, at this layer's scale.
    Rect window;   ///< The part of that which the layer holds.
  };
  struct Shown {
    Pipeline asked;
    Pipeline splittable;
    Layer overview;
    std::optional<Layer> detail;
  };

  [[nodiscard]] int overview_halvings(Size size) const;
  [[nodiscard]] int longest_side() const;
  /// `part` is in the result's own pixels.
  Layer make_layer(Pipeline pipeline, int halvings, Rect part, Timeline& timeline,
                   const std::stop_token& stop);

  Processor processor_;
  std::optional<AlphaMipmaps> mipmaps_;  ///< Only with OpenGL.
  std::optional<Streamer> streamer_;
  std::optional<Shown> shown_;
  /// What the window draws until the newest frame reaches it.
  std::optional<Shown> retired_;
};

}  // namespace warplight
