#pragma once

#include "core/ops/warps/homography.h"
#include "core/ops/warps/warp.h"

namespace warplight {

WL_HD double reciprocal_or_zero(double value) { return value != 0 ? 1 / value : 0; }

/// From the result to the input.
template <class Real>
struct Projection {
  [[nodiscard]] WL_HD Real row(int index, Real x, Real y) const {
    const std::array<Real, 3>& weights = rows[index];
    return weights[0] * x + (weights[1] * y + weights[2]);
  }
  [[nodiscard]] WL_HD std::array<Real, 2> at(Real x, Real y) const {
    const Real scale = reciprocal_or_zero(row(2, x, y));
    return {row(0, x, y) * scale, row(1, x, y) * scale};
  }

  std::array<std::array<Real, 3>, 3> rows;
};

struct PerspectiveMap : Projection<double> {
  static constexpr int cost = 20;

  [[nodiscard]] WL_HD WarpPlace place(int x, int y, bool whole) const {
    const auto [across, down] = at(x, y);
    return {WarpPlace::rounded(across, whole), WarpPlace::rounded(down, whole)};
  }

  /// Its corners bound a region, unless the horizon crosses it.
  [[nodiscard]] std::array<Stretch, 2> extents(Rect region) const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::array<Stretch, 2> both = {{{infinity, -infinity}, {infinity, -infinity}}};
    for (const int y : {region.y, region.bottom() - 1}) {
      for (const int x : {region.x, region.right() - 1}) {
        if (row(2, x, y) * row(2, region.x, region.y) <= 0) return {};
        for (int axis = 0; axis < 2; ++axis) {
          const double along = row(axis, x, y) / row(2, x, y);
          both[axis] = {std::min(both[axis].low, along), std::max(both[axis].high, along)};
        }
      }
    }
    return both;
  }
};

/// As in OpenCV, a column's term and a row's are each rounded to 1/1024 of a pixel, and then added.
struct AffineMap : PerspectiveMap {
  static constexpr int cost = 4;
  /// In pixels. Within it, those terms fit an int.
  static constexpr double furthest = 1e6;

  static constexpr int bits = 10;

  /// From the sum of the two terms.
  static WL_HD int shortened(int sum, bool whole) {
    constexpr int dropped = bits - WarpPlace::fraction_bits;
    return whole ? ((sum + (1 << (bits - 1))) >> bits) * WarpPlace::one
                 : (sum + (1 << (dropped - 1))) >> dropped;
  }
  [[nodiscard]] WL_HD WarpPlace place(int x, int y, bool whole) const {
    const auto along = [&](const std::array<double, 3>& weights) {
      return shortened(static_cast<int>(std::rint(weights[0] * x * (1 << bits))) +
                           static_cast<int>(std::rint((weights[1] * y + weights[2]) * (1 << bits))),
                       whole);
    };
    return {along(rows[0]), along(rows[1])};
  }
};

/// What `affine` and `perspective` share.
struct Projective {
  static Parameter matrix_parameter(int rows, std::string_view initial) {
    return {.name = "matrix",
            .help = "Takes a place in the image to its place in the result",
            .kind = ParameterKind::grid,
            .initial = initial,
            .range = {-1e9, 1e9},
            .columns = {3, 3},
            .rows = {1. * rows, 1. * rows}};
  }
  static std::vector<Parameter> parameters_after(std::vector<Parameter> parameters,
                                                 std::string_view size_help) {
    const auto side = [&](std::string_view name) {
      return Parameter{.name = name,
                       .help = size_help,
                       .kind = ParameterKind::integer,
                       .range = {1, 16e6},
                       .usual = {16, 8000},
                       .unit = in_pixels};
    };
    parameters.insert(parameters.end(),
                      {{.name = "inverse",
                        .help = "The matrix goes from the result to the image, as with OpenCV's "
                                "WARP_INVERSE_MAP",
                        .kind = ParameterKind::toggle,
                        .initial = "false"},
                       side("width"),
                       side("height")});
    return warp_parameters(std::move(parameters));
  }

  static bool has_corners(const Step& step) {
    return step.operation().find_parameter("corners") && step.has("corners");
  }
  static Size size_of(const Step& step, Size input) {
    const auto [width, height] = has_corners(step)
                                     ? sides_of(step.grid("corners"))
                                     : std::array{1. * input.width, 1. * input.height};
    return checked_size(step.has("width") ? step.number("width") : width,
                        step.has("height") ? step.number("height") : height, "the result");
  }
  /// From the step's result, which has that size, to its input.
  static Matrix3 backwards(const Step& step, Size result) {
    if (has_corners(step)) return to_corners(result, step.grid("corners"));
    if (!step.has("matrix")) throw Error("it has no shape; give matrix or corners");
    const Matrix3 matrix = matrix_of(step.grid("matrix"));
    const Matrix3 inverse = checked_inverse(matrix, "the matrix");
    return step.toggle("inverse") ? matrix : inverse;
  }
};

struct Affine {
  static Operation declare() {
    return {.name = "affine",
            .group = Group::geometry,
            .help = "Shifts, scales, turns and shears by a matrix",
            .meaning =
                "OpenCV's warpAffine. A pixel's centre has whole coordinates, and places are "
                "rounded to 1/32 of a pixel. Colour is weighted by alpha.",
            .parameters =
                Projective::parameters_after({Projective::matrix_parameter(2, "1,0,0; 0,1,0")},
                                             "The result's; unset, it is the image's"),
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = Projective::size_of(step, stages.size());
    const AffineMap map{{{Projective::backwards(step, size).rows}}};
    const auto is_near = [](Stretch extent) {
      return std::max(-extent.low, extent.high) < AffineMap::furthest;
    };
    if (std::ranges::all_of(map.extents(Rect::of(size)), is_near))
      return add_warp(map, size, step, stages);
    add_warp(PerspectiveMap{{map.rows}}, size, step, stages);
  }
};

struct Perspective {
  static Operation declare() {
    return {
        .name = "perspective",
        .group = Group::geometry,
        .help = "Straightens a page or a wall that was seen at a slant",
        .meaning =
            "OpenCV's warpPerspective, with places as for affine. Corners go to the centres of the "
            "result's corner pixels, as getPerspectiveTransform would take them.",
        .parameters = Projective::parameters_after(
            {{.name = "corners",
              .help = "The top left, top right, bottom right and bottom left, each as x,y",
              .kind = ParameterKind::grid,
              .range = {-16e6, 16e6},
              .usual = {0, 60},
              .unit = in_pixels,
              .columns = {2, 2},
              .rows = {4, 4},
              .excludes = {"matrix"}},
             Projective::matrix_parameter(3, "")},
            "The result's; unset, it is the image's, or that of the longer side between corners"),
        .starter = "matrix=\"1,0,0; 0,1,0; 0,0,1\"",
        .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = Projective::size_of(step, stages.size());
    add_warp(PerspectiveMap{{Projective::backwards(step, size).rows}}, size, step, stages);
  }
};

}  // namespace warplight
