// A layout is known only when the chain is read, so these move a sample at a time. They are timed
// as conversions, apart from the user's kernel.

#include "kernels/access/by_pixel.cuh"
#include "kernels/user/buffers.h"

namespace warplight {
namespace {

template <class Sample>
__global__ void to_buffer_kernel(const __grid_constant__ Rows image, const BufferLayout layout,
                                 std::byte* buffer, const Tiling tiling) {
  each_pixel(tiling.tile(), image.window, [&](int x, int y) {
    Pixel pixel = load_samples(image.at<const Sample>(x, y), image.channels);
    if (!image.shape.format.alpha) pixel.a = full_scale(depth_of<Sample>);
    layout.store<Sample>(buffer, x, y, pixel);
  });
}

template <class T>
__global__ void from_buffer_kernel(const std::byte* buffer, const BufferLayout layout,
                                   const __grid_constant__ Target target, const Tiling tiling) {
  each_pixel(tiling.tile(), target.region(), [&](int x, int y) {
    const Pixel pixel = layout.load<typename T::Sample>(buffer, x, y);
    write(target, x, y, to_texel<T>(pixel, target.rows.shape.format.alpha));
  });
}

}  // namespace

void launch_to_buffer(const Rows& image, const BufferLayout& layout, std::byte* buffer,
                      cudaStream_t stream) {
  const Tiling tiling(image.window, by_pixel_tile);
  with_sample_type(layout.depth, [&]<class Sample>() {
    launch(to_buffer_kernel<Sample>, {tiling.count}, stream, image, layout, buffer, tiling);
  });
}

void launch_from_buffer(const std::byte* buffer, const BufferLayout& layout, const Target& target,
                        cudaStream_t stream) {
  const Tiling tiling(target.region(), by_pixel_tile);
  with_texel_type(target.rows, [&]<class T>() {
    launch(from_buffer_kernel<T>, {tiling.count}, stream, buffer, layout, target, tiling);
  });
}

}  // namespace warplight
