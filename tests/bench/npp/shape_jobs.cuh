#pragma once

#include "job.cuh"

// Windows of other shapes than a square, and compound morphology, on gray.

inline Job scharr(const Request& request) {
  const Plane in(request.size, 4, 1), out(request.size, 4);
  return {{in},
          out,
          CallList(in, out, request.context)
              .plain(NAMED(FilterScharrHoriz_32f_C1R))
              .bordered(NAMED(FilterScharrHorizBorder_32f_C1R))};
}

/// The numbers are the sides.
inline Job oblong_box(const Request& request) {
  const NppiSize size{request.integer(0), request.integer(1)};
  const NppiPoint anchor{size.width / 2, size.height / 2};
  const Plane in(request.size, 1, std::max(size.width, size.height)), out(request.size, 1);
  return {{in},
          out,
          CallList(in, out, request.context)
              .plain(NAMED(FilterBox_8u_C1R), size, anchor)
              .bordered(NAMED(FilterBoxBorder_8u_C1R), size, anchor)};
}

inline Job dilate_by(const std::vector<Npp8u>& cells, NppiSize size, bool is_full,
                     const Request& request) {
  const NppiPoint anchor{size.width / 2, size.height / 2};
  const Plane in(request.size, 1, std::max(size.width, size.height)), out(request.size, 1);
  const Npp8u* element = on_device(cells);
  CallList calls(in, out, request.context);
  calls.plain(NAMED(Dilate_8u_C1R), element, size, anchor)
      .bordered(NAMED(DilateBorder_8u_C1R), element, size, anchor);
  if (is_full)
    calls.plain(NAMED(FilterMax_8u_C1R), size, anchor)
        .bordered(NAMED(FilterMaxBorder_8u_C1R), size, anchor);
  return {{in}, out, calls};
}

inline Job oblong_dilate(const Request& request) {
  const NppiSize size{request.integer(0), request.integer(1)};
  return dilate_by(std::vector<Npp8u>(size.width * size.height, 1), size, true, request);
}

/// The number is the odd side of a chequered element.
inline Job dilate_checks(const Request& request) {
  const int side = request.integer(0);
  std::vector<Npp8u> cells;
  for (int i = 0; i < side * side; ++i) cells.push_back(i % 2 == 0 ? 1 : 0);
  return dilate_by(cells, {side, side}, false, request);
}

/// NPP's own MorphGradientBorder gives black for most pixels.
inline Job gradient(const Request& request) {
  const int side = request.integer(0);
  const Plane in(request.size, 1, side), eroded(request.size, 1), out(request.size, 1);
  const Npp8u* element = on_device(std::vector<Npp8u>(side * side, 1));
  const NppiSize size{side, side};
  const NppiPoint anchor{side / 2, side / 2};
  return only("Dilate_8u_C1R+Erode_8u_C1R+Sub_8u_C1IRSfs", {in}, out, [=] {
    require(nppiDilate_8u_C1R_Ctx(in.data, in.step, out.data, out.step, in.size, element, size,
                                  anchor, request.context));
    require(nppiErode_8u_C1R_Ctx(in.data, in.step, eroded.data, eroded.step, in.size, element, size,
                                 anchor, request.context));
    return nppiSub_8u_C1IRSfs_Ctx(eroded.data, eroded.step, out.data, out.step, out.size, 0,
                                  request.context);
  });
}

/// The number is the side of a square.
template <auto Call>
Job compound(const Request& request) {
  const int side = request.integer(0);
  const Plane in(request.size, 1, side), out(request.size, 1);
  int bytes = 0;
  require(nppiMorphGetBufferSize_8u_C1R(in.size, &bytes));
  return {{in},
          out,
          CallList(in, out, request.context)
              .bordered("its_Morph…Border_8u_C1R", Call,
                        on_device(std::vector<Npp8u>(side * side, 1)), NppiSize{side, side},
                        NppiPoint{side / 2, side / 2}, device_array<Npp8u>(bytes))};
}
