#include "engine/run/cutting.h"

#include <utility>

#include "kernels/runtime/device.h"

namespace warplight {
namespace {

/// The pixels that all passes read for the region.
double pixels_read(const Plan& plan, Rect region) {
  const std::vector<Rect> regions = plan.regions_for(region);
  double pixels = 0;
  for (std::size_t i = 0; i < plan.passes.size(); ++i) {
    pixels += static_cast<double>(regions[i].size().area());
  }
  return pixels;
}

}  // namespace

int suitable_strips(const Plan& plan, Rect region, int lanes, bool pinned) {
  constexpr double most_repeated = 1.15;
  // With nothing to stage, fewer and larger copies keep the bus fuller.
  constexpr std::size_t pinned_bytes = 9 * megabyte / 2;
  const std::size_t strip_bytes =
      pinned ? pinned_bytes : static_cast<std::size_t>(staged_bytes / most_repeated);
  const std::size_t bytes =
      std::max(packed_rows(plan.input(), plan.regions_for(region).front()).bytes(),
               packed_rows(plan.output(), region).bytes());
  int count = static_cast<int>(std::min<std::size_t>(divide_up(bytes, strip_bytes), region.height));
  const double whole = pixels_read(plan, region);
  for (; count > 1; count = count * 3 / 4) {
    const int rows = region.height / count;
    const Rect middle{region.x, region.y + (region.height - rows) / 2, region.width, rows};
    if (pixels_read(plan, middle) * region.height / rows <= most_repeated * whole) break;
  }
  return count > lanes ? round_up(count, lanes) : count;
}

std::size_t footprint(const Backend& backend, const Plan& plan, Rect region) {
  const std::vector<Rect> regions = plan.regions_for(region);
  std::size_t most = 0;
  std::size_t tables = 0;
  for (std::size_t i = 0; i < plan.passes.size(); ++i) {
    std::size_t bytes = backend.footprint(plan.passes[i], regions[i], regions[i + 1]);
    for (const Stage& stage : plan.passes[i].stages) {
      if (!stage.operand) continue;
      const Image& image = stage.operand->content->image;
      if (stage.reads_second_image()) {
        const Plan preparation = plan_stages(stage.operand->preparation, image.shape());
        const Rect read = preparation.regions_for(regions[i]).front();
        bytes += backend.footprint(preparation.passes.front(), read, regions[i]);
      } else {
        tables += Pool::granted(image.rows().bytes());
      }
    }
    most = std::max(most, bytes);
  }
  return most + tables;
}

std::array<Rect, 2> halves(const Plan& plan, Rect region) {
  const int x = region.x + region.width / 2;
  const int y = region.y + region.height / 2;
  const std::array rows = {Rect::between(region.x, region.y, region.right(), y),
                           Rect::between(region.x, y, region.right(), region.bottom())};
  const std::array columns = {Rect::between(region.x, region.y, x, region.bottom()),
                              Rect::between(x, region.y, region.right(), region.bottom())};
  if (region.width == 1) return rows;
  if (region.height == 1) return columns;
  const auto cost = [&](const std::array<Rect, 2>& two) {
    return pixels_read(plan, two[0]) + pixels_read(plan, two[1]);
  };
  constexpr double clearly = 1.1;
  return cost(columns) * clearly < cost(rows) ? columns : rows;
}

std::vector<Rect> pieces_to_share(const Backend& backend, const Plan& plan,
                                  std::vector<Rect> pieces, std::size_t budget) {
  const auto bytes = [&](Rect piece) { return footprint(backend, plan, piece); };
  Rect sample = pieces[pieces.size() / 2];
  if (bytes(sample) <= budget) return pieces;
  while (bytes(sample) > budget / 8 && sample.size().area() > 1) {
    const Rect half = halves(plan, sample).back();
    if (bytes(half) > bytes(sample) / 4 * 3) break;
    sample = half;
    for (const Rect piece : std::exchange(pieces, {})) {
      if (piece.size().area() == 1) {
        pieces.push_back(piece);
      } else {
        std::ranges::copy(halves(plan, piece), std::back_inserter(pieces));
      }
    }
  }
  return pieces;
}

}  // namespace warplight
