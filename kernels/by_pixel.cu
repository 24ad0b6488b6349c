// The filters whose definition, run a pixel at a time, is also their kernel.

#include "kernels/by_pixel.cuh"

namespace warplight {

void launch_filter(const Bilateral& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() { launch_tiled<T>(filter, filter.radius, job); });
}

void launch_filter(const Derivative& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() { launch_tiled<T>(filter, 1, job); });
}

void launch_filter(const Remap& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() { launch_direct<T>(filter, job); });
}

void launch_filter(const Rotate& filter, const KernelJob& job) {
  with_texel_type(job.input, [&]<class T>() { launch_direct<T>(filter, job); });
}

}  // namespace warplight
