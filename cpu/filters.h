#pragma once

#include "cpu/mat.h"
#include "cpu/strips.h"

// The `cpu` backend's filters, bound by overload. A family without one runs its definition.
namespace warplight {

template <class Kind>
WL_VECTORISED void define_strip(const Kind& filter, const Rows& input, const Rows& output) {
  run_definition(filter, input, output);
}

/// The definition on all cores, for the cases that OpenCV lacks.
template <class Kind>
void define_in_strips(const Kind& filter, const PassJob& job) {
  for_each_strip(job, 1,
                 [&](Rect strip) { define_strip(filter, job.input, job.output.rows.part(strip)); });
}

template <class Kind>
void run_filter(const Kind& filter, const PassJob& job) {
  define_in_strips(filter, job);
}

void run_filter(const Smoothing& filter, const PassJob& job);
void run_filter(const Convolve& filter, const PassJob& job);
void run_filter(const Morphology& filter, const PassJob& job);
void run_filter(const Resize& filter, const PassJob& job);
void run_filter(const Remap& filter, const PassJob& job);

}  // namespace warplight
