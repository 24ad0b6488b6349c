#include "ui/canvas/scene.h"

#include "render/texture.h"

namespace warplight {
namespace {

constexpr int gap = 2;  ///< Between the halves.

Rect pixels_in(QRect clip, const QRectF& place, Size size) {
  const double across = size.width / place.width();
  const double down = size.height / place.height();
  const QRectF seen = place.intersected(clip).translated(-place.topLeft());
  if (seen.isEmpty()) return {};
  return from_qt(
             QRectF(seen.x() * across, seen.y() * down, seen.width() * across, seen.height() * down)
                 .toAlignedRect())
      .overlap(Rect::of(size));
}

QRectF place_of_part(const QRectF& part, const QRectF& place, Size size) {
  const double across = place.width() / size.width;
  const double down = place.height() / size.height;
  return {place.x() + part.x() * across, place.y() + part.y() * down, part.width() * across,
          part.height() * down};
}

Size size_of(const Picture& picture) {
  if (picture.texture != nullptr) return picture.texture->shape().size;
  return picture.pyramid ? picture.pyramid->size() : Size{};
}

Image read(const Picture& picture, Rect part) {
  return picture.texture != nullptr ? picture.texture->read(part)
                                    : picture.pyramid->tile(part, 0).pixels;
}

}  // namespace

QRectF Pane::place_of(const QRectF& part) const {
  return place_of_part(part, place, side->shape.size);
}

Rect Pane::visible() const { return pixels_in(clip, place, side->shape.size); }

void Scene::set_exhibit(CanvasContent content) {
  content_ = std::move(content);
  std::erase_if(tiles_, [](const auto& entry) { return entry.first.use_count() == 1; });
  if (!content_.sides.empty()) view.set_picture(to_qt(content_.sides.back().shape.size));
  set_canvas(canvas_);
}

void Scene::set_canvas(QSize size) {
  canvas_ = size;
  view.set_canvas(is_split(Split::side_by_side) ? QSize(half_width(), size.height()) : size);
}

bool Scene::is_split(Split split) const {
  return content_.sides.size() == 2 && !content_.difference && content_.split == split;
}

std::vector<Pane> Scene::panes() const {
  if (content_.sides.empty()) return {};
  const QRect all({}, canvas_);
  const auto pane_of = [&](const Side& side) {
    const QRectF frame = view.picture_rect();
    if (side.shape.size == content_.sides.back().shape.size) return Pane{&side, all, frame};
    QRectF place({}, QSizeF(to_qt(side.shape.size)).scaled(frame.size(), Qt::KeepAspectRatio));
    place.moveCenter(frame.center());
    return Pane{&side, all, place};
  };
  if (content_.difference) return {pane_of(*content_.difference)};
  Pane first = pane_of(content_.sides.front());
  Pane last = pane_of(content_.sides.back());
  if (is_split(Split::wipe)) {
    last.clip.setLeft(qRound(wipe * canvas_.width()));
    first.clip.setWidth(last.clip.left());
  } else if (is_split(Split::side_by_side)) {
    first.clip.setWidth(half_width() - gap);
    last.clip.setLeft(half_width());
    last.place.translate(half_width(), 0);
  } else {
    return {shows_first ? first : last};
  }
  return {first, last};
}

QPointF Scene::in_view(QPointF place) const {
  if (is_split(Split::side_by_side) && place.x() >= half_width()) place.rx() -= half_width();
  return place;
}

Patch Scene::patch_of(const Picture& picture, const QRectF& place, QRect clip) const {
  if (!picture.pyramid) return {picture.texture, {}, place};
  const Size size = picture.pyramid->size();
  const Rect seen = pixels_in(clip, place, size);
  if (seen.size().area() == 0) return {};
  const int halvings = picture.pyramid->halvings_for(place.width() / size.width);
  PyramidTile& tile = tiles_[picture.pyramid];
  if (tile.pixels.empty() || tile.halvings != halvings || tile.covers.overlap(seen) != seen) {
    const int margin = 128 << halvings;  // A short pan then needs no new tile.
    tile = picture.pyramid->tile(seen.grown(margin, margin), halvings);
  }
  return {nullptr, tile.pixels, place_of_part(to_qt(tile.covers), place, size)};
}

std::vector<Patch> Scene::patches(const Pane& pane) const {
  // Dragging the wipe then needs no new tile.
  const QRect clip = is_split(Split::wipe) ? QRect({}, canvas_) : pane.clip;
  std::vector<Patch> all = {patch_of(pane.side->picture, pane.place, clip)};
  if (const std::optional<Detail>& detail = pane.side->detail) {
    all.push_back(patch_of(detail->picture, pane.place_of(detail->part), clip));
  }
  std::erase_if(all, [](const Patch& patch) { return !patch.texture && patch.pixels.empty(); });
  return all;
}

Image read_samples(const Side& side, Rect part) {
  const auto holds = [&](Rect all) { return part.size().area() > 0 && all.overlap(part) == part; };
  if (!side.has_true_pixels || !holds(side.shape.bounds())) return {};
  if (size_of(side.picture) == side.shape.size) return read(side.picture, part);
  if (!side.detail) return {};
  const Rect window = from_qt(side.detail->part.toRect());
  if (size_of(side.detail->picture) != window.size() || !holds(window)) return {};
  return read(side.detail->picture,
              {part.x - window.x, part.y - window.y, part.width, part.height});
}

}  // namespace warplight
