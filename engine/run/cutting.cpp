#include "engine/run/cutting.h"

#include <utility>

#include "core/plan/schedule.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

bool is_table(const Piece& piece) { return piece.source != nullptr && piece.source->is_table; }

/// The pixels that all passes read for the region.
double pixels_read(const Plan& plan, Rect region) {
  const std::vector<Piece> pieces = schedule(plan, region);
  double pixels = 0;
  for (const Piece& piece : pieces) {
    if (piece.pass != nullptr && piece.inputs.empty())
      pixels += static_cast<double>(piece.region.size().area());
    for (const std::size_t input : piece.inputs) {
      if (!is_table(pieces[input]))
        pixels += static_cast<double>(pieces[input].region.size().area());
    }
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
  const std::size_t bytes = std::max(packed_rows(plan.input(), plan.needs(region)).bytes(),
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
  std::size_t tables = 0;
  for (const Source& source : plan.sources) {
    if (source.is_table)
      tables += backend.image_bytes(source.node.shape, source.node.shape.bounds());
  }
  return tables +
         most_held(
             schedule(plan, region),
             [&](const Piece& piece) {
               return is_table(piece) ? 0 : backend.image_bytes(piece.node.shape, piece.region);
             },
             [&](const Piece& piece) { return backend.working_bytes(*piece.pass, piece.region); });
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
