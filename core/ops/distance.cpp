#include "core/ops/distance.h"

#include "core/plan/lowering.h"

namespace warplight {
namespace {

using Metric = DistanceTransform::Metric;

/// Fills some columns of `heights`, which has all of the image's rows.
void measure_columns(const Rows& input, int first, int end, int none, int* heights) {
  const Size size = input.shape.size;
  for (int y = 0; y < size.height; ++y, heights += size.width) {
    const auto* samples = input.at<const std::uint8_t>(0, y);
    for (int x = first; x < end; ++x)
      heights[x] = samples[x] == 0 ? 0
                   : y == 0        ? none
                                   : std::min(heights[x - size.width] + 1, none);
  }
  for (int y = size.height - 1; y > 0; --y) {
    heights -= size.width;
    for (int x = first; x < end; ++x)
      heights[x - size.width] = std::min(heights[x - size.width], heights[x] + 1);
  }
}

/// The last column that is no nearer to the black of column `b` than to that of `a`, on its left.
std::int64_t last_nearer(Metric metric, std::int64_t a, std::int64_t b, const int* heights) {
  const std::int64_t of_a = heights[a];
  const std::int64_t of_b = heights[b];
  if (metric == Metric::l2) return (b * b - a * a + of_b * of_b - of_a * of_a) / (2 * (b - a));
  if (metric == Metric::c)
    return of_a <= of_b ? std::max(a + of_b, (a + b) / 2) : std::min(b - of_a, (a + b) / 2);
  return of_b >= of_a + b - a ? std::numeric_limits<int>::max() : (of_b - of_a + a + b) / 2;
}

/// A column whose black is the nearest for the pixels from `start` on.
struct Reign {
  int column;
  int start;
};

/// The lower envelope, after Meijster, Roerdink and Hesselink.
void find_reigns(const DistanceTransform& filter, const int* heights, std::vector<Reign>& reigns) {
  const auto rank = [&](int x, int column) {
    return filter.rank<std::int64_t>(x - column, heights[column]);
  };
  reigns.clear();
  for (int column = 0; column < filter.size.width; ++column) {
    while (!reigns.empty() &&
           rank(reigns.back().start, reigns.back().column) > rank(reigns.back().start, column))
      reigns.pop_back();
    const std::int64_t start =
        reigns.empty() ? 0 : 1 + last_nearer(filter.metric, reigns.back().column, column, heights);
    if (start < filter.size.width) reigns.push_back({column, static_cast<int>(start)});
  }
}

}  // namespace

Operation DistanceTransform::declare() {
  return {.name = "distance",
          .group = Group::whole_image,
          .help = "Gives each pixel its distance from the nearest black one",
          .meaning =
              "Of gray, as OpenCV's distanceTransform with DIST_MASK_PRECISE. The result is float "
              "and in pixels, so follow it with normalize to see it. One pixel is 255 levels to a "
              "later step. With no black at all it is infinite.",
          .parameters = {{.name = "metric",
                          .help = "l2 is a straight line, l1 goes by rows and columns, and c also "
                                  "goes diagonally",
                          .kind = ParameterKind::choice,
                          .initial = "l2",
                          .choices = {"l2", "l1", "c"}}},
          .sees = Sees::data};
}

void DistanceTransform::lower(const Step& step, Lowering& stages) {
  AsBinary::convert(stages);
  stages.add(DistanceTransform{{}, step.choice<Metric>("metric"), stages.size()},
             stages.format().at_depth(Depth::f32));
}

void DistanceTransform::define(const Rows& input, const Rows& output,
                               const OverStrips& over_strips) const {
  const Buffer memory = allocate_host_memory(size.area() * sizeof(int));
  auto* const all = reinterpret_cast<int*>(memory.get());
  // These strips' rows stand for columns.
  over_strips({0, 0, 1, size.width},
              [&](Rect strip) { measure_columns(input, strip.y, strip.bottom(), none(), all); });
  over_strips(output.window, [&](Rect strip) {
    std::vector<Reign> reigns;
    for (int y = strip.y; y < strip.bottom(); ++y) {
      const int* heights = all + std::int64_t{y} * size.width;
      find_reigns(*this, heights, reigns);
      for (int x = strip.right() - 1; x >= strip.x; --x) {
        while (reigns.back().start > x) reigns.pop_back();
        const int column = reigns.back().column;
        *output.at<float>(x, y) = distance_of(rank<std::int64_t>(x - column, heights[column]));
      }
    }
  });
}

}  // namespace warplight
