#include "engine/editing/geometry.h"

#include <numbers>
#include <numeric>

#include "core/chain/links.h"
#include "core/plan/plan.h"

namespace warplight {
namespace {

using Affine = std::array<double, 6>;

Affine then(const Affine& first, const Affine& second) {
  Affine both{};
  for (int i = 0; i < 6; ++i) {
    const int column = i / 2 * 2;
    both.at(i) = second.at(i % 2) * first.at(column) + second.at(2 + i % 2) * first.at(column + 1) +
                 (i >= 4 ? second.at(i) : 0);
  }
  return both;
}

Affine movement_of(const Step& step, Size from, Size to) {
  const std::string_view name = step.operation().name;
  if (name == "crop") return {1, 0, 0, 1, -step.number("x"), -step.number("y")};
  Affine about_centre = {1. * to.width / from.width, 0, 0, 1. * to.height / from.height};
  if (name == "flip") about_centre.at(step.text("axis") == "horizontal" ? 0 : 3) = -1;
  if (name == "rotate") {
    const double angle = step.number("degrees") * std::numbers::pi / 180;
    about_centre = {std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle)};
  }
  about_centre[4] = to.width / 2.;
  about_centre[5] = to.height / 2.;
  return then({1, 0, 0, 1, -from.width / 2., -from.height / 2.}, about_centre);
}

}  // namespace

bool is_geometry(const Step& step) {
  return step.enabled && step.operation().group == Group::geometry;
}

std::vector<int> main_line_of(const Chain& chain) try {
  return Links(chain).main_line();
} catch (const Error&) {
  // The chain has no result then, but its crop is still worth keeping.
  std::vector<int> line(chain.size());
  std::iota(line.begin(), line.end(), 0);
  return line;
}

Chain geometry_of(const Chain& chain, std::ptrdiff_t first) {
  Chain geometry;
  for (const int index : main_line_of(chain)) {
    if (index < first || !is_geometry(chain[index])) continue;
    Step& step = geometry.emplace_back(chain[index]);
    for (const Parameter& common : common_parameters()) step.set(common.name, Unset{});
  }
  return geometry;
}

Size result_size(const Chain& chain, const Shape& source) {
  return plan_chain(geometry_of(chain), source).output().size;
}

Placement placement_of(const Chain& chain, std::ptrdiff_t step, const Shape& source) {
  const Chain all = geometry_of(chain);
  const std::size_t earlier = all.size() - geometry_of(chain, step).size();
  Placement placement{source.size};
  Size size = source.size;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Size from = std::exchange(size, result_size({all[i]}, {size, source.format}));
    if (i < earlier) placement.size = size;
    if (i >= earlier)
      placement.to_result = then(placement.to_result, movement_of(all[i], from, size));
  }
  return placement;
}

}  // namespace warplight
