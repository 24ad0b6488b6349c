#pragma once

#include <cmath>

#include "job.cuh"

// Padding, and linear warps of 8 bits. NPP leaves unwritten what lies outside the picture, so it is
// spared some of the work.

/// The numbers are the margin and its gray.
inline Job pad(const Request& request) {
  const int margin = request.integer(0);
  const Plane in(request.size, 1),
      out({in.size.width + 2 * margin, in.size.height + 2 * margin}, 1);
  return only("CopyConstBorder_8u_C1R", {in}, out, [=] {
    return nppiCopyConstBorder_8u_C1R_Ctx(in.data, in.step, in.size, out.data, out.step, out.size,
                                          margin, margin, static_cast<Npp8u>(request.integer(1)),
                                          request.context);
  });
}

/// The numbers are the matrix's rows.
template <auto Call, int Channels>
Job by_matrix(const char* name, const Request& request) {
  const Plane in(request.size, Channels), out(request.size, Channels);
  Job job = only(name, {in}, out, [=] {
    const auto* rows = reinterpret_cast<const double(*)[3]>(request.numbers.data());
    return Call(in.data, in.size, in.step, in.rect(), out.data, out.step, out.rect(), rows,
                NPPI_INTER_LINEAR, request.context);
  });
  job.scratch = {out};
  return job;
}

template <auto Call, int Channels>
Job affine(const Request& request) {
  return by_matrix<Call, Channels>(Channels == 1 ? "WarpAffine_8u_C1R" : "WarpAffine_8u_C3R",
                                   request);
}

inline Job perspective(const Request& request) {
  return by_matrix<nppiWarpPerspective_8u_C3R_Ctx, 3>("WarpPerspective_8u_C3R", request);
}

/// By gentle waves.
inline Job remap(const Request& request) {
  const Plane in(request.size, 3), out(request.size, 3);
  std::vector<Npp32f> across;
  std::vector<Npp32f> down;
  for (int y = 0; y < in.size.height; ++y) {
    for (int x = 0; x < in.size.width; ++x) {
      across.push_back(static_cast<float>(x + 10 * std::sin(y / 100.)));
      down.push_back(static_cast<float>(y + 10 * std::sin(x / 100.)));
    }
  }
  const int step = in.size.width * sizeof(Npp32f);
  Job job = only("Remap_8u_C3R", {in}, out, [=, xs = on_device(across), ys = on_device(down)] {
    return nppiRemap_8u_C3R_Ctx(in.data, in.size, in.step, in.rect(), xs, step, ys, step, out.data,
                                out.step, out.size, NPPI_INTER_LINEAR, request.context);
  });
  job.scratch = {out};
  return job;
}
