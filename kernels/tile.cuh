#pragma once

#include <cuda_pipeline_primitives.h>

#include "core/border.h"
#include "kernels/launch.cuh"
#include "kernels/texel.cuh"

// How filters read their input: straight from device memory, or from a tile in shared memory.
namespace warplight {

/// Device rows at any coordinates, with the border rule applied.
template <class T>
struct BorderedTexels {
  /// A tile that overhangs its region asks for pixels that nobody needs and that may be absent, so
  /// coordinates are also kept within the window.
  __device__ int column(int x) const {
    x = border_index(x, rows.shape.size.width, border);
    return x == outside_image ? x : std::clamp(x, rows.window.x, rows.window.right() - 1);
  }
  __device__ int row(int y) const {
    y = border_index(y, rows.shape.size.height, border);
    return y == outside_image ? y : std::clamp(y, rows.window.y, rows.window.bottom() - 1);
  }
  __device__ T texel(int x, int y) const {
    if (!rows.window.contains(x, y)) {
      x = column(x);
      y = row(y);
      if (x == outside_image || y == outside_image) return {};
    }
    return *texel_at<const T>(rows, x, y);
  }
  __device__ Pixel operator()(int x, int y) const { return to_pixel(texel(x, y)); }

  Rows rows;
  Border border;
};

/// A rectangle of the bordered input in shared memory, addressed by image coordinates. It holds
/// texels, not floats, so that 8-bit tiles are small and many blocks share a multiprocessor.
template <class T>
class Tile {
 public:
  static constexpr int vector_texels = 16 / sizeof(T);

  /// Texels a row, with room to start at an aligned column.
  static constexpr int pitch_for(int width) {
    return round_up(width + vector_texels - 1, vector_texels);
  }
  static constexpr std::size_t bytes_for(Size size) {
    return sizeof(T) * pitch_for(size.width) * size.height;
  }

  /// All threads of the block load it together, 16 bytes each. It is ready on return.
  __device__ Tile(std::byte* memory, const BorderedTexels<T>& source, Rect rect)
      : texels_(reinterpret_cast<T*>(memory)),
        left_(rect.x & -vector_texels),
        top_(rect.y),
        pitch_(pitch_for(rect.width)) {
    const int across = divide_up(rect.right() - left_, vector_texels);
    const Rect window = source.rows.window;
    // Exact for every index that a tile can have, and far cheaper than dividing.
    const float per_row = 1.F / static_cast<float>(across);
    for (int i = threadIdx.x; i < across * rect.height; i += blockDim.x) {
      const int row = static_cast<int>((static_cast<float>(i) + 0.5F) * per_row);
      const int column = (i - row * across) * vector_texels;
      const int x = left_ + column;
      const int y = top_ + row;
      T* to = texels_ + row * pitch_ + column;
      if (window.contains(x, y) && x + vector_texels <= window.right()) {
        // Asynchronous from sm_80 on, so all of a thread's loads are in flight at once.
        __pipeline_memcpy_async(to, texel_at<const T>(source.rows, x, y), 16);
      } else {
#pragma unroll 1
        for (int j = 0; j < vector_texels; ++j) to[j] = source.texel(x + j, y);
      }
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  __device__ int pitch() const { return pitch_; }
  __device__ T* at(int x, int y) const { return texels_ + (y - top_) * pitch_ + (x - left_); }
  __device__ Pixel operator()(int x, int y) const { return to_pixel(*at(x, y)); }

 private:
  T* texels_;
  int left_;
  int top_;
  int pitch_;
};

}  // namespace warplight
