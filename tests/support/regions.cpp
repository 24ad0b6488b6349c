#include "support/regions.h"

#include "support/random_steps.h"

namespace warplight {
namespace {

/// The memory of `image`, standing for the rectangle `part` of a larger one.
Rows placed(const Image& image, const Shape& whole, Rect part) {
  Rows rows = packed_rows(whole, part);
  rows.data = image.rows().data;
  return rows;
}

}  // namespace

std::vector<Rect> random_regions(Rect bounds, Random& random) {
  const auto cuts = [&](int length) {
    std::array<int, 4> edges = {0, between(0, length, random), between(0, length, random), length};
    std::ranges::sort(edges);
    return edges;
  };
  const auto xs = cuts(bounds.width);
  const auto ys = cuts(bounds.height);
  std::vector<Rect> rects;
  for_each_pixel({0, 0, 3, 3}, [&](int i, int j) {
    const Rect rect = Rect::between(xs.at(i), ys.at(j), xs.at(i + 1), ys.at(j + 1));
    if (rect.size().area() > 0) rects.push_back(rect);
  });
  return rects;
}

Image part_of(const Image& image, Rect part) {
  Image result({part.size(), image.shape().format});
  copy_rows(image.rows(), placed(result, image.shape(), part));
  return result;
}

Image render_part(Workspace& workspace, const Plan& plan, Rect part) {
  Image result({part.size(), plan.output().format});
  workspace.render(plan, Target::host(placed(result, plan.output(), part)));
  return result;
}

}  // namespace warplight
