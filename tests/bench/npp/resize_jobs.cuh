#pragma once

#include "window_jobs.cuh"

// Resizing, alone and at the end of a chain.

/// Between two gray planes, or two RGBA ones.
inline Calls resizings(const Plane& in, const Plane& out, NppiInterpolationMode mode,
                       const NppStreamContext& context) {
  Calls calls;
  const auto by_size = [&](const char* name, auto call) {
    calls[name] = [=] {
      require(call(in.data, in.step, in.size, in.rect(), out.data, out.step, out.size, out.rect(),
                   mode, context));
    };
  };
  const auto by_factor = [&](const char* name, auto call) {
    calls[name] = [=] {
      require(call(in.data, in.size, in.step, in.rect(), out.data, out.step, out.rect(),
                   double(out.size.width) / in.size.width, double(out.size.height) / in.size.height,
                   0, 0, mode, context));
    };
  };
  if (in.pixel_bytes == 1) {
    by_size(NAMED(Resize_8u_C1R));
    by_factor(NAMED(ResizeSqrPixel_8u_C1R));
  } else {
    by_size(NAMED(Resize_8u_C4R));
    by_size(NAMED(Resize_8u_AC4R));
    by_factor(NAMED(ResizeSqrPixel_8u_C4R));
    by_factor(NAMED(ResizeSqrPixel_8u_AC4R));
  }
  return calls;
}

/// On RGBA. The numbers are the new width and height.
template <NppiInterpolationMode Mode>
Job resize(const Request& request) {
  const Plane in(request.size, 4), out({request.integer(0), request.integer(1)}, 4);
  return {{in}, out, resizings(in, out, Mode, request.context)};
}

/// The preset of that name, from packed RGB, by every combination of calls for its four steps.
inline Job inspection(const Request& request) {
  static constexpr Npp32f luma[] = {0.299F, 0.587F, 0.114F};
  constexpr Npp8u level = 128;
  constexpr int side = 7;
  const NppStreamContext context = request.context;
  // A margin of zeros dilates as a replicated one does.
  const Plane in(request.size, 3), gray(request.size, 1), mask(request.size, 1, side / 2);
  const Plane out({640, 480}, 1);
  const Calls grays = CallList(in, gray, context)
                          .plain(NAMED(RGBToGray_8u_C3C1R))
                          .plain(NAMED(ColorToGray_8u_C3C1R), luma);
  Calls thresholds = CallList(gray, mask, context)
                         .plain(NAMED(Threshold_LTValGTVal_8u_C1R), level + 1, 0, level, 255);
  thresholds["CompareC_8u_C1R"] = [=] {
    require(nppiCompareC_8u_C1R_Ctx(gray.data, gray.step, level, mask.data, mask.step, mask.size,
                                    NPP_CMP_GREATER, context));
  };
  return {{in},
          out,
          then(then(grays, thresholds), then(dilations(mask, gray, side, context),
                                             resizings(gray, out, NPPI_INTER_LINEAR, context))),
          {gray, mask}};
}
