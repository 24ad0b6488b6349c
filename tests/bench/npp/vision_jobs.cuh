#pragma once

#include <cmath>

#include "job.cuh"

// Rotation, histograms and edges, at 8 bits.

/// Packed RGB, about its centre and with the linear filter. The number is the angle. NPP leaves the
/// corners unwritten, so it is spared some of the work.
inline Job rotate(const Request& request) {
  const Plane in(request.size, 3), out(request.size, 3);
  const double degrees = request.numbers.at(0);
  const double cos = std::cos(degrees * M_PI / 180);
  const double sin = std::sin(degrees * M_PI / 180);
  const double x = (in.size.width - 1) / 2.;
  const double y = (in.size.height - 1) / 2.;
  const double shift_x = x - x * cos + y * sin;
  const double shift_y = y - x * sin - y * cos;
  Job job{{in}, out, {}, {out}};
  job.calls["Rotate_8u_C3R"] = [=] {
    require(nppiRotate_8u_C3R_Ctx(in.data, in.size, in.step, in.rect(), out.data, out.step,
                                  out.rect(), -degrees, shift_x, shift_y, NPPI_INTER_LINEAR,
                                  request.context));
  };
  job.calls["WarpAffine_8u_C3R"] = [=] {
    const double matrix[2][3] = {{cos, -sin, shift_x}, {sin, cos, shift_y}};
    require(nppiWarpAffine_8u_C3R_Ctx(in.data, in.size, in.step, in.rect(), out.data, out.step,
                                      out.rect(), matrix, NPPI_INTER_LINEAR, request.context));
  };
  return job;
}

constexpr int gray_levels = 256;

/// NPP has no call for this step between its histogram and its table.
__global__ void equalizing_table(const Npp32s* counts, Npp8u* table) {
  __shared__ int own[gray_levels];
  own[threadIdx.x] = counts[threadIdx.x];
  __syncthreads();
  int darkest = 0;
  while (own[darkest] == 0) ++darkest;
  int below = 0;
  int total = 0;
  for (int level = darkest + 1; level < gray_levels; ++level) {
    total += own[level];
    below += level <= static_cast<int>(threadIdx.x) ? own[level] : 0;
  }
  table[threadIdx.x] = static_cast<Npp8u>(rintf(below * (255.F / total)));
}

inline Job equalize(const Request& request) {
  const Plane in(request.size, 1), out(request.size, 1);
  Npp32s* counts = device_array<Npp32s>(gray_levels);
  Npp8u* table = device_array<Npp8u>(gray_levels);
  Job job{{in}, out};
  job.calls["HistogramEven_8u_C1R+LUTPalette_8u_C1R"] = [=, buffer = Scratch()]() mutable {
    Npp8u* memory = buffer.sized_by([&] {
      std::size_t bytes = 0;
      require(nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(in.size, gray_levels + 1, &bytes,
                                                        request.context));
      return bytes;
    });
    require(nppiHistogramEven_8u_C1R_Ctx(in.data, in.step, in.size, counts, gray_levels + 1, 0,
                                         gray_levels, memory, request.context));
    equalizing_table<<<1, gray_levels>>>(counts, table);
    require(nppiLUTPalette_8u_C1R_Ctx(in.data, in.step, out.data, out.step, out.size, table, 8,
                                      request.context));
  };
  return job;
}

/// The numbers are the two limits.
inline Job canny(const Request& request) {
  const Plane in(request.size, 1), out(request.size, 1);
  Job job{{in}, out};
  job.calls["FilterCannyBorder_8u_C1R"] = [=, buffer = Scratch()]() mutable {
    Npp8u* memory = buffer.sized_by([&] {
      int bytes = 0;
      require(nppiFilterCannyBorderGetBufferSize(in.size, &bytes));
      return bytes;
    });
    require(nppiFilterCannyBorder_8u_C1R_Ctx(
        in.data, in.step, in.size, origin, out.data, out.step, out.size, NPP_FILTER_SOBEL,
        NPP_MASK_SIZE_3_X_3, static_cast<Npp16s>(request.integer(0)),
        static_cast<Npp16s>(request.integer(1)), nppiNormL1, edge, memory, request.context));
  };
  return job;
}
