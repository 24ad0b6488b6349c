// Any per-sample steps on 8-bit gray, to any depth, as one table. It is bound by memory. A thread's
// run is one vector of the output, and it has the loads of several rows in flight.

#include "kernels/access/writer.cuh"
#include "kernels/pointwise/program.cuh"

namespace warplight {
namespace {

template <class T>
constexpr int thread_rows = sizeof(T) == 1 ? 4 : 8;

template <class T>
__global__ void __launch_bounds__(block_threads)
    table_kernel(const T* entries, const __grid_constant__ Rows input,
                 const __grid_constant__ Target output, const Tiling tiling) {
  constexpr int count = run_texels<T>;
  __shared__ T table[block_threads];
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const int x = tile.x + count * run_of_thread();
  const int top = tile.y + top_row_of_thread(thread_rows<T>);
  Packed<Gray8, count> levels[thread_rows<T>];
#pragma unroll
  for (int row = 0; row < thread_rows<T>; ++row) {
    levels[row] = load_vector<Packed<Gray8, count>>(
        texel_at<Gray8>(input, min(x, (region.right() - 1) & -count),
                        min(top + row_step * row, region.bottom() - 1)));
  }
  table[threadIdx.x] = entries[threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int row = 0; row < thread_rows<T>; ++row) {
    const auto entry = [&](int i) {
      return table[__byte_perm(levels[row].word[i / 4], 0, 0x4440 + i % 4)].bits;
    };
    PackedRun<T> results;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if constexpr (sizeof(T) == 1) {
        results.word[i] =
            pack_bytes(entry(4 * i), entry(4 * i + 1), entry(4 * i + 2), entry(4 * i + 3));
      } else if constexpr (sizeof(T) == 2) {
        results.word[i] = __byte_perm(entry(2 * i), entry(2 * i + 1), 0x5410);
      } else {
        results.word[i] = __float_as_uint(entry(i));
      }
    }
    write(output, x, top + row_step * row, results);
  }
}

}  // namespace

void launch_gray_table(const void* table, const KernelJob& job) {
  with_sample_type(job.output.rows.shape.format.depth, [&]<class Sample>() {
    using T = Texel<Sample, 1>;
    const Tiling tiling(job.output.region(), {run_texels<T> * warp_threads,
                                              thread_rows<T> * block_threads / warp_threads});
    launch(table_kernel<T>, {tiling.count}, job.stream, static_cast<const T*>(table), job.input,
           job.output, tiling);
  });
}

}  // namespace warplight
