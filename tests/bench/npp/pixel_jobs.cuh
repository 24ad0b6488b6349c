#pragma once

#include "job.cuh"

// Per-pixel work, on RGBA. An AC4 call leaves the output's alpha as it was, which is opaque.

inline Job add(const Request& request) {
  const Plane first(request.size, 4), second(request.size, 4), out(request.size, 4);
  Job job{{first, second}, out};
  const auto offer = [&](const char* name, auto call) {
    job.calls[name] = [=] {
      require(call(first.data, first.step, second.data, second.step, out.data, out.step, out.size,
                   0, request.context));
    };
  };
  offer(NAMED(Add_8u_C4RSfs));
  offer(NAMED(Add_8u_AC4RSfs));
  job.calls["Add_8u_C1RSfs"] = [=] {
    require(nppiAdd_8u_C1RSfs_Ctx(first.data, first.step, second.data, second.step, out.data,
                                  out.step, {out.row_bytes(), out.size.height}, 0,
                                  request.context));
  };
  return job;
}

inline Job gray(const Request& request) {
  static constexpr Npp32f luma[] = {0.299F, 0.587F, 0.114F, 0};
  const Plane in(request.size, 4), out(request.size, 1);
  return {{in},
          out,
          CallList(in, out, request.context)
              .plain(NAMED(RGBToGray_8u_AC4C1R))
              .plain(NAMED(ColorToGray_8u_AC4C1R), luma)
              .plain(NAMED(ColorToGray_8u_C4C1R), luma)};
}

/// The numbers are three rows of four.
inline Job color_matrix(const Request& request) {
  // NPP reads these from the host at each call.
  static Npp32f twist[3][4];
  static Npp32f square[4][4] = {{}, {}, {}, {0, 0, 0, 1}};
  static Npp32f offsets[4];
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      twist[row][column] = static_cast<Npp32f>(request.numbers.at(4 * row + column));
      (column < 3 ? square[row][column] : offsets[row]) = twist[row][column];
    }
  }
  const Plane in(request.size, 4), out(request.size, 4);
  return {{in},
          out,
          CallList(in, out, request.context)
              .plain(NAMED(ColorTwist32f_8u_C4R), twist)
              .plain(NAMED(ColorTwist32f_8u_AC4R), twist)
              .plain(NAMED(ColorTwist32fC_8u_C4R), square, offsets)};
}
