#pragma once

#include <type_traits>

#include "linear_jobs.cuh"

// Filters on RGBA of 16 bits or floats. The numbers are as for 8 bits.

template <class Sample>
Job deep_blur(const Request& request) {
  const Weights taps = gaussian(request.numbers.at(0));
  const int reach = taps.count / 2;
  constexpr int bytes = 4 * sizeof(Sample);
  const Plane in(request.size, bytes, reach), between(request.size, bytes, reach),
      out(request.size, bytes);
  const auto list = [&](const Plane& from, const Plane& to) {
    return CallList(from, to, request.context);
  };
  Job job{{in}, out, {}, {between}};
  const auto plain = [&](const char* row_name, auto row, const char* column_name, auto column) {
    job.calls.merge(
        then(list(with_margin_rows(in), with_margin_rows(between))
                 .plain(row_name, row, taps.floats, taps.count, reach),
             list(between, out).plain(column_name, column, taps.floats, taps.count, reach)));
  };
  const auto bordered = [&](const char* row_name, auto row, const char* column_name, auto column) {
    job.calls.merge(
        then(list(in, between).bordered(row_name, row, taps.floats, taps.count, reach),
             list(between, out).bordered(column_name, column, taps.floats, taps.count, reach)));
  };
  const auto whole = [&](const char* name, auto call) {
    job.calls.merge(Calls(list(in, out).bordered(name, call, taps.count, taps.floats)));
  };
  if constexpr (std::is_same_v<Sample, Npp16u>) {
    plain(NAMED(FilterRow32f_16u_C4R), NAMED(FilterColumn32f_16u_C4R));
    bordered(NAMED(FilterRowBorder32f_16u_C4R), NAMED(FilterColumnBorder32f_16u_C4R));
    whole(NAMED(FilterGaussAdvancedBorder_16u_C4R));
  } else {
    plain(NAMED(FilterRow_32f_C4R), NAMED(FilterColumn_32f_C4R));
    bordered(NAMED(FilterRowBorder_32f_C4R), NAMED(FilterColumnBorder_32f_C4R));
    whole(NAMED(FilterGaussAdvancedBorder_32f_C4R));
  }
  return job;
}

template <class Sample>
Job deep_convolve(const Request& request) {
  const Weights weights(request.numbers, fine_divisor);
  const int side = static_cast<int>(std::lrint(std::sqrt(weights.count)));
  const NppiSize mask{side, side};
  const NppiPoint anchor{side / 2, side / 2};
  const Plane in(request.size, 4 * sizeof(Sample), side / 2), out(request.size, 4 * sizeof(Sample));
  CallList list(in, out, request.context);
  if constexpr (std::is_same_v<Sample, Npp16u>) {
    list.plain(NAMED(Filter32f_16u_C4R), weights.floats, mask, anchor)
        .bordered(NAMED(FilterBorder32f_16u_C4R), weights.floats, mask, anchor);
  } else {
    list.plain(NAMED(Filter_32f_C4R), weights.floats, mask, anchor)
        .bordered(NAMED(FilterBorder_32f_C4R), weights.floats, mask, anchor);
  }
  return {{in}, out, list};
}

template <class Sample>
Job deep_area(const Request& request) {
  constexpr int bytes = 4 * sizeof(Sample);
  const Plane in(request.size, bytes), out({request.integer(0), request.integer(1)}, bytes);
  Job job{{in}, out};
  const auto offer = [&](const char* name, auto call) {
    job.calls[name] = [=] {
      require(call(in.as<Sample>(), in.step, in.size, in.rect(), out.as<Sample>(), out.step,
                   out.size, out.rect(), NPPI_INTER_SUPER, request.context));
    };
  };
  if constexpr (std::is_same_v<Sample, Npp16u>) {
    offer(NAMED(Resize_16u_C4R));
  } else {
    offer(NAMED(Resize_32f_C4R));
  }
  return job;
}
