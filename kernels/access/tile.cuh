#pragma once

#include <cuda_pipeline_primitives.h>

#include "kernels/access/bordered.cuh"
#include "kernels/runtime/launch.cuh"

// How filters bring their input into shared memory: a tile at once, or a strip a few rows at a
// time. It is held as texels, not floats, so that 8-bit tiles are small and many blocks share a
// multiprocessor.
namespace warplight {

template <class T>
constexpr int vector_texels = 16 / sizeof(T);

/// A rectangle of the bordered input in shared memory. Its left edge is on a whole vector.
template <class T>
struct Staged {
  __device__ T* at(int x, int y) const { return texels + (y - rect.y) * pitch + (x - rect.x); }
  __device__ Pixel operator()(int x, int y) const { return to_pixel(*at(x, y)); }

  /// Of the calling thread's first vector in each row.
  __device__ int first_column(Rect window) const {
    return max(rect.x, window.x & -vector_texels<T>) +
           threadIdx.x % warp_threads * vector_texels<T>;
  }

  /// Starts to copy the columns that lie in the image, a row to a warp. From sm_80 on the copies
  /// are asynchronous, so all of a thread's are in flight at once.
  __device__ __forceinline__ void fetch(const BorderedTexels<T>& source, int warps) const {
    const Rect window = source.rows.window;
    const int first = first_column(window);
    const int end = min(rect.right(), window.right());
#pragma unroll 1
    for (int row = warps == 1 ? 0 : threadIdx.x / warp_threads; row < rect.height; row += warps) {
      const int y = source.row(rect.y + row);
      T* to = at(first, rect.y + row);
      const T* from = texel_at<const T>(source.rows, first, y);
#pragma unroll 1
      for (int i = 0; i < end - first; i += warp_threads * vector_texels<T>) {
        if (y == outside_image) {
          store_vector(to + i, uint4{});
        } else {
          __pipeline_memcpy_async(to + i, from + i, 16);
        }
      }
    }
  }

  /// Once the copies have landed, fills up to `reach` columns past each edge of the image. The
  /// pixel that stands in for one is never further from a result than it is, so it is here already.
  __device__ __forceinline__ void mend(const BorderedTexels<T>& source, int reach,
                                       int warps) const {
    const int width = source.rows.shape.size.width;
    if (rect.x >= 0 && rect.right() <= width) return;
    const int before = std::clamp(-rect.x, 0, reach);
    const int after = std::clamp(rect.right() - width, 0, reach);
#pragma unroll 1
    for (int i = threadIdx.x % warp_threads; i < before + after; i += warp_threads) {
      const int x = i < before ? i - before : width + i - before;
      const int from = border_index(x, width, source.border);
      if (from != outside_image && (from < rect.x || from >= rect.right())) continue;
#pragma unroll 1
      for (int y = rect.y + threadIdx.x / warp_threads; y < rect.bottom(); y += warps) {
        *at(x, y) = from == outside_image ? T{} : *at(from, y);
      }
    }
    __syncthreads();
  }

  T* texels;
  Rect rect;
  int pitch;
};

/// The input of a tile of results, which is `reach` larger each way.
template <class T>
struct Tile : Staged<T> {
  /// Texels a row, with room to start at an aligned column.
  static constexpr int pitch_for(int width) {
    return round_up(width + vector_texels<T> - 1, vector_texels<T>);
  }
  static constexpr std::size_t bytes_for(Size results, Size reach) {
    return sizeof(T) * pitch_for(results.width + 2 * reach.width) *
           (results.height + 2 * reach.height);
  }

  /// All threads of the block load it together. It is ready on return.
  __device__ Tile(std::byte* memory, const BorderedTexels<T>& source, Rect results, Size reach) {
    const Rect needed = results.grown(reach.width, reach.height);
    const int left = needed.x & -vector_texels<T>;
    this->texels = reinterpret_cast<T*>(memory);
    this->rect = {left, needed.y, needed.right() - left, needed.height};
    this->pitch = pitch_for(needed.width);
    const int warps = blockDim.x / warp_threads;
    this->fetch(source, warps);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    this->mend(source, reach.width, warps);
  }
};

/// A strip of the input, which a block of `Warps` takes `StageRows` at a time from the top. `Ahead`
/// stages are always on their way, and the `Kept` before the newest stay readable. The strip is no
/// wider than `Widest`.
template <class T, int Widest, int Warps, int StageRows, int Ahead, int Kept = 0>
class RowStream {
 public:
  static constexpr std::size_t bytes_for(int pitch) {
    return sizeof(T) * pitch * StageRows * slots;
  }

  /// `strip` includes the halo, of which `reach` columns each side are needed.
  __device__ RowStream(std::byte* memory, const BorderedTexels<T>& source, Rect strip, int pitch,
                       int reach)
      : texels_(reinterpret_cast<T*>(memory)),
        source_(source),
        strip_(strip),
        pitch_(pitch),
        reach_(reach),
        top_(strip.y - StageRows) {
    const Rect window = source.rows.window;
    const int x = stage(0).first_column(window);
    const int row = Warps == 1 ? 0 : threadIdx.x / warp_threads;
    own_ = {texel_at<const T>(source.rows, x, strip.y + row), row * pitch + x - strip.x,
            min(strip.right(), window.right()) - x};
#pragma unroll 1
    for (int i = 1; i <= Ahead; ++i) request(i);
  }

  /// Waits for the next stage. Every thread of the block calls it.
  __device__ __forceinline__ Staged<T> next() {
    top_ += StageRows;
    slot_ = slot_ + 1 == slots ? 0 : slot_ + 1;
    __pipeline_wait_prior(Ahead - 1);
    __syncthreads();
    request(Ahead);
    stage(0).mend(source_, reach_, Warps);
    return stage(0);
  }

  /// The stage `later` after the newest, or before it if negative.
  __device__ __forceinline__ Staged<T> stage(int later) const {
    int slot = slot_ + later;
    if (later > 0 && slot >= slots) slot -= slots;
    if (later < 0 && slot < 0) slot += slots;
    return {texels_ + slot * StageRows * pitch_,
            {strip_.x, top_ + later * StageRows, strip_.width, StageRows},
            pitch_};
  }

  /// A row's texels, counting from the newest stage's first row. It may be one that is kept.
  __device__ __forceinline__ const T* row(int offset) const {
    const int index = slot_ * StageRows + offset;
    return texels_ + (index < 0 ? index + slots * StageRows : index) * pitch_;
  }

 private:
  static constexpr int slots = Kept + 1 + Ahead;

  /// Nearly all stages lie inside the window, and their addresses only move on.
  __device__ __forceinline__ void request(int later) {
    const Staged<T> to = stage(later);
    const Rows& rows = source_.rows;
    if (to.rect.y >= rows.window.y &&
        to.rect.bottom() <= min(rows.window.bottom(), strip_.bottom())) {
#pragma unroll
      for (int row = 0; row < StageRows; row += Warps) {
#pragma unroll
        for (int i = 0; i < Widest; i += warp_threads * vector_texels<T>) {
          if (i >= own_.columns) continue;
          __pipeline_memcpy_async(to.texels + own_.offset + row * pitch_ + i,
                                  lower(own_.from, row) + i, 16);
        }
      }
    } else if (to.rect.y < strip_.bottom()) {
      to.fetch(source_, Warps);
    }
    own_.from = lower(own_.from, StageRows);
    __pipeline_commit();
  }

  __device__ __forceinline__ const T* lower(const T* texel, int rows) const {
    return reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(texel) +
                                      rows * source_.rows.pitch);
  }

  /// The calling thread's first vector of the next stage to be requested.
  struct {
    const T* from;
    int offset;
    int columns;  ///< From it to the end of the row.
  } own_;
  T* texels_;
  const BorderedTexels<T>& source_;
  Rect strip_;
  int pitch_;
  int reach_;
  int top_;
  int slot_ = 0;
};

}  // namespace warplight
