#pragma once

#include "cpu/alpha.h"
#include "cpu/definitions.h"
#include "cpu/float_range.h"
#include "cpu/mat.h"
#include "cpu/strips.h"

// The `cpu` backend's filters, bound by overload. A family without one runs its definition.
namespace warplight {

/// The definition on all cores, for the cases that OpenCV lacks.
inline void define_in_strips(const PassJob& job) {
  for_each_strip(job, 1, [&](Rect strip) { define_stoppably(job, strip); });
}

/// Whether all that a strip is computed from lies within ±`limit`.
inline bool reads_within(const PassJob& job, Rect strip, float limit) {
  return is_within(job.input.part(job.pass.needs(strip)), limit);
}

/// OpenCV's loops give no rule for a float that is not finite, and some overflow near the largest.
/// A strip that reads one past `limit` runs the definition, and the others run `work`.
inline void for_each_ordinary_strip(const PassJob& job, int halo, float limit,
                                    const std::function<void(Rect)>& work) {
  for_each_strip(job, halo, [&](Rect strip) {
    if (reads_within(job, strip, limit)) return work(strip);
    define_stoppably(job, strip);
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
void run_filter(const Reorient& filter, const PassJob& job);
void run_filter(const Rotate& filter, const PassJob& job);
void run_filter(const Reframe& filter, const PassJob& job);
void run_filter(const Split& filter, const PassJob& job);
void run_filter(const Warp<AffineMap>& filter, const PassJob& job);
void run_filter(const Warp<PerspectiveMap>& filter, const PassJob& job);
void run_filter(const Warp<LensMap>& filter, const PassJob& job);
void run_filter(const Remap& filter, const PassJob& job);
void run_filter(const Lens& filter, const PassJob& job);
void run_filter(const DevelopMosaic& filter, const PassJob& job);
void run_filter(const Demosaic& filter, const PassJob& job);
void run_filter(const FromNv12& filter, const PassJob& job);

/// Returns what the filter found, if anything.
std::optional<Finding> run_whole_image_filter(const PassJob& job);

}  // namespace warplight
