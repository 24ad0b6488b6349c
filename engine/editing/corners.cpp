#include "engine/editing/corners.h"

#include "core/ops/warps/projective.h"
#include "engine/editing/geometry.h"
#include "engine/editing/rearranging.h"
#include "engine/editing/step_order.h"

namespace warplight {
namespace {

/// Where a matrix takes the corner pixels of a picture, clockwise from the top left.
Grid corners_through(const Matrix3& matrix, Size size) {
  const Projection<double> map{matrix.rows};
  const double right = size.width - 1;
  const double bottom = size.height - 1;
  Grid corners{2, {}};
  for (const auto& [x, y] : {std::pair(0., 0.), {right, 0.}, {right, bottom}, {0., bottom}}) {
    for (const int axis : {0, 1})
      corners.cells.push_back(std::round(map.row(axis, x, y) / map.row(2, x, y)));
  }
  return corners;
}

}  // namespace

CorneredChain::CorneredChain(Chain chain) : chain_(std::move(chain)) {
  const Operation& perspective = operation_named("perspective");
  for (const int index : main_line_of(chain_)) {
    if (&chain_[index].operation() == &perspective) step_ = index;
  }
  if (step_ >= 0) return;
  step_ = static_cast<int>(place_for(chain_, perspective));
  chain_ = with_step_inserted(chain_, step_, Step(perspective));
}

Chain CorneredChain::before() const { return before_step(chain_, step_); }

Grid CorneredChain::corners(Size picture) const {
  const Step& step = chain_[step_];
  if (step.has("corners") && is_convex(step.grid("corners"))) return step.grid("corners");
  constexpr double inset = 0.1;
  Grid inner = corners_through({{{{1 - 2 * inset, 0, inset * picture.width},
                                  {0, 1 - 2 * inset, inset * picture.height},
                                  {0, 0, 1}}}},
                               picture);
  try {
    const Size size = Projective::size_of(step, picture);
    const Matrix3 matrix = Projective::backwards(step, size);
    Grid own = corners_through(matrix, size);
    return matrix == Matrix3{} || !is_convex(own) ? inner : own;
  } catch (const Error&) {
    return inner;  // It has no shape yet, or a wrong one.
  }
}

Chain CorneredChain::with_corners(const Grid& corners) const {
  Chain chain = chain_;
  chain[step_].set("corners", corners);
  return chain;
}

}  // namespace warplight
