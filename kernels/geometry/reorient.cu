// The filters whose definition, run a pixel at a time, is also their kernel.

#include "core/ops/photographic/retouch.h"
#include "core/ops/reorient.h"
#include "kernels/access/by_pixel.cuh"

namespace warplight {

void launch_filter(const Reorient& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() { launch_direct<T>(filter, job); });
}

void launch_filter(const Retouch& filter, const KernelJob& job) {
  Retouch on_device = filter;
  on_device.constants = job.place(filter.constants, filter.constant_count);
  with_texel_type(job.input, [&]<class T>() { launch_direct<T>(on_device, job); });
}

}  // namespace warplight
