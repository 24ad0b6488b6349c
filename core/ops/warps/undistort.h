#pragma once

#include "core/ops/warps/homography.h"
#include "core/ops/warps/warp.h"

namespace warplight {

/// A number that is only known to lie between two others. A formula of these bounds its results.
struct Interval {
  constexpr Interval(double exactly)
      : low(exactly), high(exactly) {}  // NOLINT(*-explicit-constructor)
  constexpr Interval(std::initializer_list<double> some)
      : low(std::min(some)), high(std::max(some)) {}

  friend constexpr Interval operator+(Interval a, Interval b) {
    return {a.low + b.low, a.high + b.high};
  }
  friend constexpr Interval operator*(Interval a, Interval b) {
    return {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
  }
  friend constexpr Interval operator/(Interval a, Interval b) {
    constexpr double huge = 1e100;
    return a * (b.low * b.high > 0 ? Interval{1 / b.low, 1 / b.high} : Interval{-huge, huge});
  }
  friend constexpr Interval squared(Interval a) {
    return {a.low * a.high > 0 ? a.low * a.low : 0, a.low * a.low, a.high * a.high};
  }

  double low;
  double high;
};

WL_HD double squared(double value) { return value * value; }

/// OpenCV's model of a lens, from the undistorted picture to the one that was taken.
template <class Number>
struct LensModel {
  template <class Real>
  [[nodiscard]] WL_HD std::array<Real, 2> at(Real column, Real row) const {
    const auto& [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4] = coefficients;
    const Real x = column * to_rays[0][0] + (row * to_rays[0][1] + to_rays[0][2]);
    const Real y = row * to_rays[1][1] + to_rays[1][2];
    const Real r2 = squared(x) + squared(y);
    Real radial = ((r2 * k3 + k2) * r2 + k1) * r2 + 1;
    Real across = x * y * (2 * p1) + (r2 + squared(x) * 2) * p2;
    Real down = x * y * (2 * p2) + (r2 + squared(y) * 2) * p1;
    if (has_more_than_five) {
      radial = radial / (((r2 * k6 + k5) * r2 + k4) * r2 + 1);
      across = across + (r2 * s2 + s1) * r2;
      down = down + (r2 * s4 + s3) * r2;
    }
    return {(x * radial + across) * camera[0][0] + camera[0][2],
            (y * radial + down) * camera[1][1] + camera[1][2]};
  }

  std::array<std::array<Number, 3>, 3> camera;
  std::array<std::array<Number, 3>, 3> to_rays;
  std::array<Number, 12> coefficients = {};
  bool has_more_than_five = false;
};

struct LensMap : LensModel<double> {
  static constexpr int cost = 40;

  [[nodiscard]] WL_HD WarpPlace place(int x, int y, bool whole) const {
    const auto [across, down] = at<double>(x, y);
    return {WarpPlace::rounded(across, whole), WarpPlace::rounded(down, whole)};
  }
  [[nodiscard]] std::array<Stretch, 2> extents(Rect region) const {
    const auto [across, down] =
        at<Interval>({1. * region.x, region.right() - 1.}, {1. * region.y, region.bottom() - 1.});
    return {{{across.low, across.high}, {down.low, down.high}}};
  }
};

struct Undistort {
  static Operation declare() {
    const auto camera = [](std::string_view name, std::string_view help) {
      return Parameter{.name = name,
                       .help = help,
                       .kind = ParameterKind::grid,
                       .range = {-1e9, 1e9},
                       .columns = {3, 3},
                       .rows = {3, 3}};
    };
    return {
        .name = "undistort",
        .group = Group::geometry,
        .help = "Straightens what a calibrated lens has bent",
        .meaning = "OpenCV's undistort, with places as for affine.",
        .parameters = warp_parameters(
            {camera("camera",
                    "The camera matrix: fx,0,cx; 0,fy,cy; 0,0,1. Unset, it looks at the centre, "
                    "with the longer side for its focal length"),
             {.name = "coefficients",
              .help = "k1, k2, p1, p2, and then k3, k4, k5, k6, s1, s2, s3 and s4 if it has them",
              .kind = ParameterKind::grid,
              .initial = "0,0,0,0,0",
              .range = {-1e6, 1e6},
              .usual = {-0.3, 0.3},
              .columns = {4, 12},
              .rows = {1, 1}},
             camera("new-camera", "The result's camera matrix; unset, it is the same")}),
        .tolerance = rounded};
  }

  static Matrix3 camera_of(const Step& step, std::string_view name, const Matrix3& unset) {
    if (!step.has(name)) return unset;
    const Matrix3 camera = matrix_of(step.grid(name));
    checked_inverse(camera, name);
    if (camera.rows[1][0] != 0 || camera.rows[2] != std::array<double, 3>{0, 0, 1})
      throw Error(concat(name, " is no camera matrix; write it as \"fx,0,cx; 0,fy,cy; 0,0,1\""));
    return camera;
  }
  static void lower(const Step& step, auto& stages) {
    const Size size = stages.size();
    const double side = std::max(size.width, size.height);
    const Matrix3 centred{
        {{{side, 0, (size.width - 1) / 2.}, {0, side, (size.height - 1) / 2.}, {0, 0, 1}}}};
    const Matrix3 camera = camera_of(step, "camera", centred);
    LensMap map{{camera.rows, camera_of(step, "new-camera", camera).inverse().rows}};
    const std::vector<double>& given = step.grid("coefficients").cells;
    std::ranges::copy(given, map.coefficients.begin());
    map.has_more_than_five = given.size() > 5;
    add_warp(map, size, step, stages);
  }
};

}  // namespace warplight
