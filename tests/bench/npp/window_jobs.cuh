#pragma once

#include <cmath>

#include "job.cuh"

// Filters that are not linear.

/// By OpenCV's ellipse, from a gray plane whose margin is at least side/2.
inline Calls dilations(const Plane& in, const Plane& out, int side,
                       const NppStreamContext& context) {
  const int radius = side / 2;
  std::vector<Npp8u> ellipse;
  for (int y = -radius; y <= radius; ++y) {
    const long reach = std::lrint(std::sqrt(radius * radius - y * y));
    for (int x = -radius; x <= radius; ++x) ellipse.push_back(std::abs(x) <= reach);
  }
  const Npp8u* element = on_device(ellipse);
  const NppiSize mask{side, side};
  const NppiPoint anchor{radius, radius};
  return CallList(in, out, context)
      .plain(NAMED(Dilate_8u_C1R), element, mask, anchor)
      .bordered(NAMED(DilateBorder_8u_C1R), element, mask, anchor);
}

/// On gray. The number is the ellipse's side.
inline Job dilate(const Request& request) {
  const int side = request.integer(0);
  const Plane in(request.size, 1, side / 2), out(request.size, 1);
  return {{in}, out, dilations(in, out, side, request.context)};
}

/// On gray. The number is the square's side.
inline Job median(const Request& request) {
  const int side = request.integer(0);
  const NppiSize mask{side, side};
  const NppiPoint anchor{side / 2, side / 2};
  const NppStreamContext context = request.context;
  const Plane in(request.size, 1, side / 2), out(request.size, 1);
  Job job{{in}, out};
  job.calls["FilterMedian_8u_C1R"] = [=, buffer = Scratch()]() mutable {
    Npp8u* memory = buffer.sized_by([&] {
      Npp32u bytes = 0;
      require(nppiFilterMedianGetBufferSize_8u_C1R_Ctx(out.size, mask, &bytes, context));
      return bytes;
    });
    require(nppiFilterMedian_8u_C1R_Ctx(in.data, in.step, out.data, out.step, out.size, mask,
                                        anchor, memory, context));
  };
  // At 15×15 the next call uses an illegal address, which can hang OpenGL in every process.
  if (side > 5) return job;
  job.calls["FilterMedianBorder_8u_C1R"] = [=, buffer = Scratch()]() mutable {
    Npp8u* memory = buffer.sized_by([&] {
      Npp32u bytes = 0;
      require(
          nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx(out.size, mask, &bytes, edge, context));
      return bytes;
    });
    require(nppiFilterMedianBorder_8u_C1R_Ctx(in.data, in.step, in.size, origin, out.data, out.step,
                                              out.size, mask, anchor, memory, edge, context));
  };
  return job;
}

/// On packed RGB, the only colour layout that NPP has it for. The numbers are the window's side,
/// and the sigmas of colour and of space.
inline Job bilateral(const Request& request) {
  const auto squared = [&](int i) {
    return static_cast<float>(std::pow(request.numbers.at(i), 2));
  };
  const Plane in(request.size, 3), out(request.size, 3);
  return {{in},
          out,
          CallList(in, out, request.context)
              .bordered(NAMED(FilterBilateralGaussBorder_8u_C3R), request.integer(0) / 2, 1,
                        squared(1), squared(2))};
}
