#pragma once

#include "job.cuh"

// Distances and labels of a binary image.

inline Job distance(const Request& request) {
  const Plane in(request.size, 1), out(request.size, 4);
  std::size_t bytes = 0;
  require(nppiDistanceTransformPBAGetBufferSize(in.size, &bytes));
  return only(
      "DistanceTransformPBA_8u32f_C1R", {in}, out, [=, buffer = device_array<Npp8u>(bytes)] {
        return nppiDistanceTransformPBA_8u32f_C1R_Ctx(in.data, in.step, 0, 0, nullptr, 0, nullptr,
                                                      0, nullptr, 0, out.as<Npp32f>(), out.step,
                                                      in.size, buffer, request.context);
      });
}

/// It numbers the blobs and the background's pieces, and is spared measuring them.
inline Job components(const Request& request) {
  const Plane in(request.size, 1), out({1, 1}, 1);
  const int pixels = in.size.width * in.size.height;
  // These calls take only labels whose rows have no gaps.
  Npp32u* labels = device_array<Npp32u>(pixels);
  const int step = in.size.width * sizeof(Npp32u);
  int labelling = 0;
  int numbering = 0;
  require(nppiLabelMarkersUFGetBufferSize_32u_C1R(in.size, &labelling));
  require(nppiCompressMarkerLabelsGetBufferSize_32u_C1R(pixels, &numbering));
  Npp8u* buffer = device_array<Npp8u>(std::max(labelling, numbering));
  return only("LabelMarkersUF_8u32u_C1R+CompressMarkerLabelsUF_32u_C1IR", {in}, out, [=] {
    require(nppiLabelMarkersUF_8u32u_C1R_Ctx(in.data, in.step, labels, step, in.size, nppiNormInf,
                                             buffer, request.context));
    int count = 0;
    return nppiCompressMarkerLabelsUF_32u_C1IR_Ctx(labels, step, in.size, pixels, &count, buffer,
                                                   request.context);
  });
}
