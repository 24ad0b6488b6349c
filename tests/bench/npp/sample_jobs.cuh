#pragma once

#include "job.cuh"

// Arithmetic and statistics on gray.

template <auto Call>
Job extreme(const Request& request) {
  const Plane first(request.size, 1), second(request.size, 1), out(request.size, 1);
  Job job = only("MinEvery_or_MaxEvery_8u_C1IR", {first, second}, out, [=] {
    return Call(first.data, first.step, out.data, out.step, out.size, request.context);
  });
  job.prepare = [=] {
    require(cudaMemcpy(out.memory, second.memory, out.bytes(), cudaMemcpyDeviceToDevice));
  };
  return job;
}

template <auto Call>
Job bitwise(const Request& request) {
  const Plane first(request.size, 1), second(request.size, 1), out(request.size, 1);
  return only("And_Or_or_Xor_8u_C1R", {first, second}, out, [=] {
    return Call(first.data, first.step, second.data, second.step, out.data, out.step, out.size,
                request.context);
  });
}

/// With a scale of 256.
inline Job divide(const Request& request) {
  const Plane first(request.size, 1), second(request.size, 1), out(request.size, 1);
  return only("Div_8u_C1RSfs", {first, second}, out, [=] {
    return nppiDiv_8u_C1RSfs_Ctx(second.data, second.step, first.data, first.step, out.data,
                                 out.step, out.size, -8, request.context);
  });
}

inline Job absolute(const Request& request) {
  const Plane in(request.size, 4), out(request.size, 4);
  return {{in}, out, CallList(in, out, request.context).plain(NAMED(Abs_32f_C1R))};
}

inline Job truncating(const Request& request) {
  const Plane in(request.size, 1), out(request.size, 1);
  return {{in},
          out,
          CallList(in, out, request.context)
              .plain(NAMED(Threshold_GT_8u_C1R), static_cast<Npp8u>(request.integer(0)))};
}

/// NPP has no call for this step between its extremes and its table.
__global__ void stretching_table(const Npp8u* ends, Npp8u* table) {
  const int level = min(max(threadIdx.x, ends[0]), ends[1]);
  table[threadIdx.x] =
      static_cast<Npp8u>(rintf((level - ends[0]) * 255.F / max(ends[1] - ends[0], 1)));
}

inline std::function<void()> finding_extremes(const Plane& in, Npp8u* ends,
                                              const Request& request) {
  std::size_t bytes = 0;
  require(nppiMinMaxGetBufferHostSize_8u_C1R_Ctx(in.size, &bytes, request.context));
  return [=, buffer = device_array<Npp8u>(bytes)] {
    require(
        nppiMinMax_8u_C1R_Ctx(in.data, in.step, in.size, ends, ends + 1, buffer, request.context));
  };
}

inline Job normalize(const Request& request) {
  constexpr int levels = 256;
  const Plane in(request.size, 1), out(request.size, 1);
  Npp8u* ends = device_array<Npp8u>(2);
  Npp8u* table = device_array<Npp8u>(levels);
  return only("MinMax_8u_C1R+LUTPalette_8u_C1R", {in}, out,
              [=, find = finding_extremes(in, ends, request)] {
                find();
                stretching_table<<<1, levels>>>(ends, table);
                return nppiLUTPalette_8u_C1R_Ctx(in.data, in.step, out.data, out.step, out.size,
                                                 table, 8, request.context);
              });
}

/// Its numbers stay on the device.
inline Job measure(const Request& request) {
  const Plane in(request.size, 1), out({1, 1}, 1);
  std::size_t bytes = 0;
  require(nppiMeanStdDevGetBufferHostSize_8u_C1R_Ctx(in.size, &bytes, request.context));
  Npp8u* buffer = device_array<Npp8u>(bytes);
  Npp64f* moments = device_array<Npp64f>(2);
  return only("MinMax_8u_C1R+Mean_StdDev_8u_C1R", {in}, out,
              [=, find = finding_extremes(in, device_array<Npp8u>(2), request)] {
                find();
                return nppiMean_StdDev_8u_C1R_Ctx(in.data, in.step, in.size, buffer, moments,
                                                  moments + 1, request.context);
              });
}
