#include "engine/editing/geometry.h"

#include <numbers>
#include <numeric>

#include "core/chain/links.h"
#include "core/ops/pad.h"
#include "core/ops/warps/projective.h"
#include "core/plan/plan.h"
#include "engine/editing/rearranging.h"
#include "engine/raw/developing.h"

namespace warplight {
namespace {

Matrix3 shifting(double x, double y) { return {{{{1, 0, x}, {0, 1, y}, {0, 0, 1}}}}; }

Matrix3 scaling(Size from, Size to) {
  return Matrix3::diagonal(1. * to.width / from.width, 1. * to.height / from.height, 1);
}

Matrix3 movement_of(const Step& step, Size from, Size to) {
  const std::string_view name = step.operation().name;
  if (name == "crop") return shifting(-step.number("x"), -step.number("y"));
  if (name == "pad") return shifting(Pad::margin(step, "left"), Pad::margin(step, "top"));
  if (name == "letterbox") {
    const Rect place = Letterbox::place_of(from, step);
    return shifting(place.x, place.y) * scaling(from, place.size());
  }
  // A warp's matrix counts from the centre of the first pixel.
  if (name == "affine" || name == "perspective")
    return shifting(0.5, 0.5) * Projective::backwards(step, to).inverse() * shifting(-0.5, -0.5);
  Matrix3 about_centre = scaling(from, to);
  if (name == "flip")
    about_centre = step.text("axis") == "horizontal" ? Matrix3::diagonal(-1, 1, 1)
                                                     : Matrix3::diagonal(1, -1, 1);
  if (name == "rotate") {
    const double angle = step.number("degrees") * std::numbers::pi / 180;
    about_centre = {{{{std::cos(angle), -std::sin(angle), 0},
                      {std::sin(angle), std::cos(angle), 0},
                      {0, 0, 1}}}};
  }
  return shifting(to.width / 2., to.height / 2.) * about_centre *
         shifting(-from.width / 2., -from.height / 2.);
}

bool unpacks_video(const Step& step) {
  return step.enabled && step.operation().name == "convert" && step.text("code").starts_with("yuv");
}

bool has_no_matrix(const Step& step) {
  const std::string_view name = step.operation().name;
  return name == "lens" || name == "undistort" || name == "remap" || name == "split" ||
         unpacks_video(step);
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

int first_to_draw_on(const Chain& chain) {
  int first = 0;
  for (const int index : main_line_of(chain)) {
    if (has_no_matrix(chain[index])) first = index + 1;
  }
  return first;
}

Chain geometry_of(const Chain& chain, std::ptrdiff_t first) {
  Chain geometry;
  for (const int index : main_line_of(chain)) {
    if (index < first || !(is_geometry(chain[index]) || unpacks_video(chain[index])) ||
        chain[index].operation().name == "remap")
      continue;
    Step& step = geometry.emplace_back(chain[index]);
    for (const Parameter& common : common_parameters()) step.set(common.name, Unset{});
  }
  return geometry;
}

Chain corrections_of(const Chain& chain) {
  Chain steps = geometry_of(chain);
  std::erase_if(steps, [](const Step& step) { return step.operation().name != "lens"; });
  if (const Step* develop = developing_step(chain)) steps.insert(steps.begin(), *develop);
  return steps;
}

Size result_size(const Chain& chain, const Shape& source) try {
  return plan_chain(chain, source).output().size;
} catch (const Error&) {
  return plan_chain(geometry_of(chain), source).output().size;
}

Placement placement_of(const Chain& chain, std::ptrdiff_t step, const Shape& source) {
  if (step < first_to_draw_on(chain)) throw Error("a later step bends the picture");
  const Chain all = geometry_of(chain);
  const std::size_t earlier = all.size() - geometry_of(chain, step).size();
  Placement placement{source.size};
  Size size = source.size;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Size from = std::exchange(size, result_size({all[i]}, {size, source.format}));
    if (i < earlier) placement.size = size;
    if (i >= earlier) placement.to_result = movement_of(all[i], from, size) * placement.to_result;
  }
  return placement;
}

Matrix3 branch_to_result(const Chain& chain, int step, const Shape& source) {
  const Chain branch = before_step(chain, step);
  const int first = first_to_draw_on(chain);
  if (first_to_draw_on(branch) != first) throw Error("a step bends only one of the two pictures");
  return placement_of(chain, first, source).to_result *
         placement_of(branch, first, source).to_result.inverse();
}

}  // namespace warplight
