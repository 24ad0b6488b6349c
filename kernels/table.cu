// An 8-bit pass that is one table, however many steps were folded into it. It is bound by memory.
// Bytes never become floats, each thread has four 16-byte loads in flight, and a colour's table is
// 64 words of shared memory, so no look-up meets more than a two-way bank conflict.

#include "kernels/launch.cuh"
#include "kernels/writer.cuh"

namespace warplight {
namespace {

constexpr int table_bytes = 3 * 256;
constexpr int thread_rows = 4;

template <class T>
constexpr int run_texels = 16 / sizeof(T);

template <class T>
__global__ void __launch_bounds__(block_threads)
    table_kernel(const std::uint8_t* tables, const __grid_constant__ Rows input,
                 const __grid_constant__ Target output, const Tiling tiling) {
  __shared__ alignas(4) std::uint8_t table[table_bytes];
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const int x = tile.x + run_texels<T> * (threadIdx.x % warp_threads);
  const int top = tile.y + thread_rows * (threadIdx.x / warp_threads);

  uint4 words[thread_rows] = {};
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    if (x >= region.right() || top + row >= region.bottom()) continue;
    if constexpr (T::channels == 1) {
      words[row] = load_vector<uint4>(texel_at<T>(input, x, top + row));
    } else {
      words[row] = reinterpret<uint4>(load_quad<T>(input, x, top + row));
    }
  }
  if (threadIdx.x < table_bytes / 4) {
    store_vector(table + 4 * threadIdx.x, load_vector<std::uint32_t>(tables + 4 * threadIdx.x));
  }
  __syncthreads();

  const auto mapped = [&](std::uint32_t word) {
    constexpr int next_colour = T::channels == 1 ? 0 : 256;
    const auto byte = [&](int i) { return __byte_perm(word, 0, 0x4440 + i); };
    return pack_bytes(table[byte(0)], table[next_colour + byte(1)],
                      table[2 * next_colour + byte(2)],
                      T::channels == 1 ? table[byte(3)] : byte(3));
  };
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    const uint4 in = words[row];
    const uint4 out{mapped(in.x), mapped(in.y), mapped(in.z), mapped(in.w)};
    write(output, x, top + row, reinterpret<Run<T, run_texels<T>>>(out));
  }
}

template <class T>
void launch_for(const std::uint8_t* tables, const KernelJob& job) {
  const Tiling tiling(job.output.region(),
                      {run_texels<T> * warp_threads, thread_rows * block_threads / warp_threads});
  launch(table_kernel<T>, {tiling.count}, job.stream, tables, job.input, job.output, tiling);
}

}  // namespace

void launch_table(const std::uint8_t* tables, const KernelJob& job) {
  if (job.input.channels == 1) return launch_for<Texel<std::uint8_t, 1>>(tables, job);
  launch_for<Texel<std::uint8_t, 4>>(tables, job);
}

}  // namespace warplight
