#pragma once

#include "cpu/alpha.h"
#include "cpu/definitions.h"
#include "cpu/mat.h"
#include "cpu/strips.h"

// The `cpu` backend's filters, bound by overload. A family without one runs its definition.
namespace warplight {

/// The definition on all cores, for the cases that OpenCV lacks.
inline void define_in_strips(const PassJob& job) {
  for_each_strip(job, 1, [&](Rect strip) {
    define_filter(*job.pass.filter(), job.input, job.output.part(strip));
  });
}

template <class Kind>
void run_filter(const Kind& /*filter*/, const PassJob& job) {
  define_in_strips(job);
}

void run_filter(const Smoothing& filter, const PassJob& job);
void run_filter(const Box& filter, const PassJob& job);
void run_filter(const Median& filter, const PassJob& job);
void run_filter(const Bilateral& filter, const PassJob& job);
void run_filter(const Derivative& filter, const PassJob& job);
void run_filter(const Convolve& filter, const PassJob& job);
void run_filter(const Morphology& filter, const PassJob& job);
void run_filter(const Resize& filter, const PassJob& job);
void run_filter(const Remap& filter, const PassJob& job);
void run_filter(const Rotate& filter, const PassJob& job);

/// Returns the level that the filter found, if it looks for one.
std::optional<float> run_whole_image_filter(const PassJob& job);

}  // namespace warplight
