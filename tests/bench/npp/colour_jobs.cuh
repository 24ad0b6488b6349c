#pragma once

#include <array>

#include "job.cuh"

// Colour spaces and channels, at 8 bits.

template <auto Call, int Channels>
Job conversion(const Request& request) {
  const Plane in(request.size, Channels), out(request.size, Channels);
  return {
      {in},
      out,
      CallList(in, out, request.context).plain(Channels == 4 ? "its_8u_AC4R" : "its_8u_C3R", Call)};
}

inline Job swap_colours(const Request& request) {
  static constexpr int order[] = {2, 1, 0, 3};
  const Plane in(request.size, 4), out(request.size, 4);
  return {{in},
          out,
          CallList(in, out, request.context)
              .plain(NAMED(SwapChannels_8u_C4R), order)
              .plain(NAMED(SwapChannels_8u_AC4R), order)};
}

inline Job ycrcb(const Request& request) {
  static constexpr Npp32f twist[3][4] = {{0.299F, 0.587F, 0.114F, 0},
                                         {0.4998F, -0.4185F, -0.0813F, 128},
                                         {-0.1686F, -0.3311F, 0.4997F, 128}};
  const Plane in(request.size, 4), out(request.size, 4);
  return {{in},
          out,
          CallList(in, out, request.context)
              .plain(NAMED(ColorTwist32f_8u_C4R), twist)
              .plain(NAMED(ColorTwist32f_8u_AC4R), twist)};
}

inline Job split(const Request& request) {
  const int height = request.size.height;
  const Plane in(request.size, 3), out({request.size.width, 3 * height}, 1);
  return only("Copy_8u_C3P3R", {in}, out, [=] {
    Npp8u* const planes[] = {out.data, out.data + height * out.step,
                             out.data + 2 * height * out.step};
    return nppiCopy_8u_C3P3R_Ctx(in.data, in.step, planes, out.step, in.size, request.context);
  });
}

/// The numbers are the three least and the three most.
inline Job in_range(const Request& request) {
  const Plane in(request.size, 3), above(request.size, 1), out(request.size, 1);
  std::array<Npp8u, 6> bounds{};
  for (std::size_t i = 0; i < bounds.size(); ++i)
    bounds[i] = static_cast<Npp8u>(request.integer(i));
  return only("CompareC_8u_C3R_twice+And_8u_C1IR", {in}, out, [=] {
    require(nppiCompareC_8u_C3R_Ctx(in.data, in.step, &bounds[0], above.data, above.step, in.size,
                                    NPP_CMP_GREATER_EQ, request.context));
    require(nppiCompareC_8u_C3R_Ctx(in.data, in.step, &bounds[3], out.data, out.step, in.size,
                                    NPP_CMP_LESS_EQ, request.context));
    return nppiAnd_8u_C1IR_Ctx(above.data, above.step, out.data, out.step, out.size,
                               request.context);
  });
}

inline Job bayer(const Request& request) {
  const Plane in(request.size, 1, 4), out(request.size, 3);
  return only("CFAToRGB_8u_C1C3R", {in}, out, [=] {
    return nppiCFAToRGB_8u_C1C3R_Ctx(in.data, in.step, in.size, in.rect(), out.data, out.step,
                                     NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, request.context);
  });
}

/// The input has the rows of both planes.
inline Job nv12(const Request& request) {
  const Plane in(request.size, 1), out({request.size.width, request.size.height / 3 * 2}, 3);
  return only("NV12ToRGB_8u_P2C3R", {in}, out, [=] {
    const Npp8u* const planes[] = {in.data, in.data + out.size.height * in.step};
    return nppiNV12ToRGB_8u_P2C3R_Ctx(planes, in.step, out.data, out.step, out.size,
                                      request.context);
  });
}
