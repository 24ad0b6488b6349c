#pragma once

#include <cmath>
#include <numeric>

#include "job.cuh"

// Linear filters, on RGBA.

/// Weights as NPP's float and integer calls take them, which is in reverse order.
struct Weights {
  Weights(std::vector<double> weights, int denominator)
      : count(static_cast<int>(weights.size())), divisor(denominator) {
    std::reverse(weights.begin(), weights.end());
    std::vector<Npp32s> scaled;
    for (const double weight : weights) scaled.push_back(std::lrint(weight * divisor));
    floats = on_device(std::vector<Npp32f>(weights.begin(), weights.end()));
    integers = on_device(scaled);
  }

  int count;
  int divisor;
  const Npp32f* floats;
  const Npp32s* integers;
};

constexpr int fine_divisor = 1 << 16;

inline Plane with_margin_rows(Plane plane) {
  plane.data -= plane.margin * plane.step;
  plane.size.height += 2 * plane.margin;
  return plane;
}

/// The row filter and then the column filter. Each pair is of one kind, since a column filter
/// without a border rule needs the rows of the margin filtered too.
inline Job separable(const Request& request, const Weights& taps) {
  const int reach = taps.count / 2;
  const Plane in(request.size, 4, reach), between(request.size, 4, reach), out(request.size, 4);
  const auto rows = [&] { return CallList(in, between, request.context); };
  const auto all_rows = [&] {
    return CallList(with_margin_rows(in), with_margin_rows(between), request.context);
  };
  const auto columns = [&] { return CallList(between, out, request.context); };

  Job job{{in}, out, {}, {between}};
  const auto plain = [&](const char* row_name, auto row, const char* column_name, auto column,
                         auto weights, auto... divisor) {
    job.calls.merge(
        then(all_rows().plain(row_name, row, weights, taps.count, reach, divisor...),
             columns().plain(column_name, column, weights, taps.count, reach, divisor...)));
  };
  const auto bordered = [&](const char* row_name, auto row, const char* column_name, auto column,
                            auto weights, auto... divisor) {
    job.calls.merge(
        then(rows().bordered(row_name, row, weights, taps.count, reach, divisor...),
             columns().bordered(column_name, column, weights, taps.count, reach, divisor...)));
  };
  plain(NAMED(FilterRow32f_8u_C4R), NAMED(FilterColumn32f_8u_C4R), taps.floats);
  plain(NAMED(FilterRow32f_8u_AC4R), NAMED(FilterColumn32f_8u_AC4R), taps.floats);
  plain(NAMED(FilterRow_8u_C4R), NAMED(FilterColumn_8u_C4R), taps.integers, taps.divisor);
  plain(NAMED(FilterRow_8u_AC4R), NAMED(FilterColumn_8u_AC4R), taps.integers, taps.divisor);
  bordered(NAMED(FilterRowBorder32f_8u_C4R), NAMED(FilterColumnBorder32f_8u_C4R), taps.floats);
  bordered(NAMED(FilterRowBorder32f_8u_AC4R), NAMED(FilterColumnBorder32f_8u_AC4R), taps.floats);
  bordered(NAMED(FilterRowBorder_8u_C4R), NAMED(FilterColumnBorder_8u_C4R), taps.integers,
           taps.divisor);
  bordered(NAMED(FilterRowBorder_8u_AC4R), NAMED(FilterColumnBorder_8u_AC4R), taps.integers,
           taps.divisor);
  // These take any symmetric taps, whatever their name says.
  job.calls.merge(
      Calls(CallList(in, out, request.context)
                .plain(NAMED(FilterGaussAdvanced_8u_C4R), taps.count, taps.floats)
                .plain(NAMED(FilterGaussAdvanced_8u_AC4R), taps.count, taps.floats)
                .bordered(NAMED(FilterGaussAdvancedBorder_8u_C4R), taps.count, taps.floats)
                .bordered(NAMED(FilterGaussAdvancedBorder_8u_AC4R), taps.count, taps.floats)));
  return job;
}

inline Weights gaussian(double sigma) {
  const int reach = static_cast<int>(std::rint(6 * sigma + 1)) / 2;
  std::vector<double> bell;
  for (int i = -reach; i <= reach; ++i) bell.push_back(std::exp(-i * i / (2 * sigma * sigma)));
  const double sum = std::accumulate(bell.begin(), bell.end(), 0.);
  for (double& tap : bell) tap /= sum;
  return {bell, fine_divisor};
}

/// The number is sigma. nppiFilterGauss is no candidate, since its size fixes its sigma.
inline Job blur(const Request& request) {
  return separable(request, gaussian(request.numbers.at(0)));
}

/// The number is the square's side.
inline Job box(const Request& request) {
  const int side = request.integer(0);
  Job job = separable(request, {std::vector<double>(side, 1. / side), side});
  const Plane in = job.inputs.front(), out = job.output;
  const NppiSize mask{side, side};
  const NppiPoint anchor{side / 2, side / 2};
  job.calls.merge(Calls(CallList(in, out, request.context)
                            .plain(NAMED(FilterBox_8u_C4R), mask, anchor)
                            .plain(NAMED(FilterBox_8u_AC4R), mask, anchor)
                            .bordered(NAMED(FilterBoxBorder_8u_C4R), mask, anchor)
                            .bordered(NAMED(FilterBoxBorder_8u_AC4R), mask, anchor)));
  job.calls["FilterBoxBorderAdvanced_8u_C4R"] = [=, buffer = Scratch()]() mutable {
    Npp8u* memory = buffer.sized_by([&] {
      int bytes = 0;
      require(nppiFilterBoxBorderAdvancedGetDeviceBufferSize(out.size, out.pixel_bytes, &bytes));
      return bytes;
    });
    require(nppiFilterBoxBorderAdvanced_8u_C4R_Ctx(in.data, in.step, in.size, origin, out.data,
                                                   out.step, out.size, mask, anchor, edge, memory,
                                                   request.context));
  };
  return job;
}

/// The numbers are a square kernel, row by row. They sum to 1, so that a C4 call keeps alpha
/// opaque.
inline Job convolve(const Request& request) {
  const Weights weights(request.numbers, fine_divisor);
  const int side = static_cast<int>(std::lrint(std::sqrt(weights.count)));
  const NppiSize mask{side, side};
  const NppiPoint anchor{side / 2, side / 2};
  const Plane in(request.size, 4, side / 2), out(request.size, 4);
  return {
      {in},
      out,
      CallList(in, out, request.context)
          .plain(NAMED(Filter32f_8u_C4R), weights.floats, mask, anchor)
          .plain(NAMED(Filter32f_8u_AC4R), weights.floats, mask, anchor)
          .plain(NAMED(Filter_8u_C4R), weights.integers, mask, anchor, weights.divisor)
          .plain(NAMED(Filter_8u_AC4R), weights.integers, mask, anchor, weights.divisor)
          .bordered(NAMED(FilterBorder32f_8u_C4R), weights.floats, mask, anchor)
          .bordered(NAMED(FilterBorder32f_8u_AC4R), weights.floats, mask, anchor)
          .bordered(NAMED(FilterBorder_8u_C4R), weights.integers, mask, anchor, weights.divisor)
          .bordered(NAMED(FilterBorder_8u_AC4R), weights.integers, mask, anchor, weights.divisor)};
}
