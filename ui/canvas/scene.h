#pragma once

#include <QString>
#include <map>

#include "render/frame.h"
#include "render/look.h"
#include "render/view.h"

namespace warplight {

/// An image that the canvas can show, and how.
struct Side {
  QString label;
  Shape shape;
  Picture picture;  ///< It may be reduced, or missing.
  Look look = {};
  std::optional<Detail> detail = {};
  bool has_true_pixels = true;       ///< A draft has none.
  std::optional<QPoint> worst = {};  ///< Of a difference. Its label and legend avoid it.
};

enum class Split { wipe, side_by_side, flicker };

/// One side or two. The last gives the size, and one of another size is fitted into it.
struct CanvasContent {
  std::vector<Side> sides;
  Split split = Split::wipe;
  /// It is drawn in their place, and they still give their values.
  std::optional<Side> difference = {};
};

/// Where a side is drawn, in device pixels.
struct Pane {
  const Side* side;
  QRect clip;
  QRectF place;

  [[nodiscard]] double zoom() const { return place.width() / side->shape.size.width; }
  [[nodiscard]] QRectF place_of(const QRectF& part) const;
  /// The side's pixels that are in view. It may be empty.
  [[nodiscard]] Rect visible() const;
};

/// A texture, or else host pixels.
struct Patch {
  Texture* texture;
  Image pixels;
  QRectF place;
};

/// What the canvas holds, and where it all lies.
class Scene {
 public:
  View view;
  double wipe = 0.5;         ///< As a share of the canvas's width.
  bool shows_first = false;  ///< In a flicker.

  [[nodiscard]] const CanvasContent& content() const { return content_; }
  void set_exhibit(CanvasContent content);
  void set_canvas(QSize size);
  [[nodiscard]] bool is_split(Split split) const;

  [[nodiscard]] std::vector<Pane> panes() const;
  /// A place on the canvas as the view counts it. Side by side, both halves share one view.
  [[nodiscard]] QPointF in_view(QPointF place) const;
  /// The same host pixels come back until the view leaves them.
  [[nodiscard]] std::vector<Patch> patches(const Pane& pane) const;

 private:
  [[nodiscard]] int half_width() const { return canvas_.width() / 2; }
  [[nodiscard]] Patch patch_of(const Picture& picture, const QRectF& place, QRect clip) const;

  CanvasContent content_;
  QSize canvas_;
  mutable std::map<std::shared_ptr<const Pyramid>, PyramidTile> tiles_;
};

/// A side's own samples. Empty where it holds that part only reduced. A texture is read through the
/// current context.
Image read_samples(const Side& side, Rect part);

}  // namespace warplight
