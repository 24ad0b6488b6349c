#pragma once

#include <array>
#include <memory>
#include <stop_token>

#include "render/alpha_mipmaps.h"
#include "render/frame.h"
#include "render/interop.h"
#include "render/texture.h"

namespace warplight {

struct Plan;
class Workspace;

struct Presented {
  Picture picture;
  Timeline timeline;
  Size shown;
  std::optional<Detail> detail = {};
  std::optional<ToneCounts> tones = {};
};

/// Renders plans into two textures by turns, so that the one on screen is never written. It belongs
/// to the worker's thread, whose context is current. The caller shows each picture that it is given
/// before it asks for another.
class TexturePresenter {
 public:
  /// `direct` lets CUDA write the textures, for as long as it agrees to register them. Tones are
  /// then always counted, since making the mipmaps gives them.
  TexturePresenter(bool direct, bool counts_tones) : direct_(direct), counts_tones_(counts_tones) {}

  Presented present(Workspace& workspace, const Plan& plan, const std::stop_token& stop);
  /// For when another presenter has made the newest picture.
  void retire() { retired_ = std::exchange(shown_, nullptr); }

  [[nodiscard]] bool direct() const { return direct_; }
  /// Why it stopped being direct, if it did.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }
  [[nodiscard]] int allocations() const { return allocations_; }

 private:
  struct Slot {
    std::unique_ptr<Texture> texture;
    std::unique_ptr<SharedTexture> shared;  ///< Null on the path through the host.
  };
  struct Pair {
    std::array<Slot, 2> turns;
    Image staging;
  };

  std::shared_ptr<Pair> make_pair(const Shape& shape, Backend& backend);
  void share(Pair& pair);

  bool direct_;
  bool counts_tones_;
  AlphaMipmaps mipmaps_;
  std::string refusal_;
  int allocations_ = 0;
  std::size_t back_ = 0;
  std::shared_ptr<Pair> shown_;
  /// The pair before `shown_`, which the window draws until the newest frame reaches it.
  std::shared_ptr<Pair> retired_;
};

Picture host_picture(const Image& image, const std::stop_token& stop);
/// Renders into host memory, and needs no OpenGL.
Presented present_on_host(Workspace& workspace, const Plan& plan, const std::stop_token& stop);

}  // namespace warplight
