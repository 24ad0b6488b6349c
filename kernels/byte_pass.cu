// The commonest per-pixel passes on 8-bit images: a table, one operation, or one operation between
// two tables. They should be bound by memory, which the interpreter's overhead would prevent, so
// each operation gets a kernel of its own, made from the list.
//
// A thread has a 16-byte load in flight for each of its rows. Tables work on bytes, and a colour's
// is 64 words of shared memory, so no look-up meets more than a two-way bank conflict.

#include "kernels/byte_pass.cuh"
#include "kernels/launch.cuh"
#include "kernels/writer.cuh"

namespace warplight {
namespace {

using Gray8 = Texel<std::uint8_t, 1>;
using Rgba8 = Texel<std::uint8_t, 4>;

constexpr int table_words = byte_table_size / 4;
constexpr int thread_rows = 4;

template <class T>
constexpr int run_texels = 16 / sizeof(T);

template <class T>
__device__ __forceinline__ uint4 load_run(const Rows& rows, int x, int y) {
  if constexpr (T::channels == 1) {
    return load_vector<uint4>(texel_at<T>(rows, x, y));
  } else {
    return reinterpret<uint4>(load_quad<T>(rows, x, y));
  }
}

template <class T>
__device__ __forceinline__ Pixel pixel_in(const Run<std::uint32_t, 4>& words, int i) {
  if constexpr (T::channels == 4) return to_pixel(Rgba8{words.at[i]});
  return Pixel{0, 0, 0, T::full}.with_gray(sample_of<std::uint8_t>(words.at[i / 4], i % 4));
}

template <class T, int Count>
__device__ __forceinline__ void look_up(const std::uint32_t* tables,
                                        Run<std::uint32_t, Count>& words) {
  constexpr int next_colour = T::channels == 1 ? 0 : 256;
  const auto* table = reinterpret_cast<const std::uint8_t*>(tables);
#pragma unroll
  for (std::uint32_t& word : words.at) {
    const auto byte = [&](int i) { return __byte_perm(word, 0, 0x4440 + i); };
    word =
        pack_bytes(table[byte(0)], table[next_colour + byte(1)], table[2 * next_colour + byte(2)],
                   T::channels == 1 ? table[byte(3)] : byte(3));
  }
}

template <class In, class Out, class Op>
__device__ __forceinline__ auto compute(const Op& op, const Instruction& instruction, int x, int y,
                                        const Run<std::uint32_t, 4>& first,
                                        const Run<std::uint32_t, 4>& second) {
  constexpr int count = run_texels<In>;
  std::uint32_t results[count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    Site site = instruction.site(x + i, y);
    site.other = pixel_in<In>(second, i);
    const Pixel pixel =
        op(pixel_in<In>(first, i), site).map([](float v) { return clamp_to(v, 0, 255); });
    results[i] = Out::channels == 1 ? low_bits(pixel.r) : pack_texel<Rgba8>(pixel).bits;
  }
  Run<std::uint32_t, count * sizeof(Out) / 4> words;
#pragma unroll
  for (int i = 0; i < sizeof(words) / 4; ++i) {
    if constexpr (Out::channels == 4) {
      words.at[i] = results[i];
    } else {
      words.at[i] =
          pack_bytes(results[4 * i], results[4 * i + 1], results[4 * i + 2], results[4 * i + 3]);
    }
  }
  return words;
}

template <class Op, class In, class Out>
__global__ void __launch_bounds__(block_threads)
    byte_kernel(const __grid_constant__ BytePass pass, const Op op,
                const __grid_constant__ Rows input, const __grid_constant__ Target output,
                const Tiling tiling) {
  using Words = Run<std::uint32_t, 4>;
  __shared__ std::uint32_t head[table_words];
  __shared__ std::uint32_t tail[table_words];
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const int x = tile.x + run_texels<In> * (threadIdx.x % warp_threads);
  const int top = tile.y + thread_rows * (threadIdx.x / warp_threads);
  // Past the region, a thread repeats its last pixels, so that the loads need no branch.
  const int from_x = min(x, (region.right() - 1) & -run_texels<In>);

  Words first[thread_rows];
  Words second[thread_rows] = {};
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    const int y = min(top + row, region.bottom() - 1);
    first[row] = reinterpret<Words>(load_run<In>(input, from_x, y));
    if constexpr (ReadsSecondImage<Op>) {
      second[row] = reinterpret<Words>(load_run<In>(pass.middle.operand, from_x, y));
    }
  }
  if (pass.head != nullptr || pass.tail != nullptr) {
    if (const int i = threadIdx.x; i < table_words) {
      if (pass.head != nullptr) head[i] = load_vector<std::uint32_t>(pass.head + 4 * i);
      if (pass.tail != nullptr) tail[i] = load_vector<std::uint32_t>(pass.tail + 4 * i);
    }
    __syncthreads();
  }

#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    if (pass.head != nullptr) look_up<In>(head, first[row]);
    auto words = [&] {
      if constexpr (std::is_same_v<Op, Copy> && std::is_same_v<In, Out>)
        return first[row];
      else
        return compute<In, Out>(op, pass.middle, x, top + row, first[row], second[row]);
    }();
    if (pass.tail != nullptr) look_up<Out>(tail, words);
    write(output, x, top + row, reinterpret<Run<Out, run_texels<In>>>(words));
  }
}

template <class In, class Out, class Op>
void launch_as(const Op& op, const BytePass& pass, const KernelJob& job) {
  const Tiling tiling(job.output.region(),
                      {run_texels<In> * warp_threads, thread_rows * block_threads / warp_threads});
  launch(byte_kernel<Op, In, Out>, {tiling.count}, job.stream, pass, op, job.input, job.output,
         tiling);
}

}  // namespace

bool launch_byte_pass(const BytePass& pass, const KernelJob& job) {
  const bool gray_in = job.input.channels == 1;
  if (gray_in && job.output.rows.channels != 1) return false;
  const Rows& second = pass.middle.operand;
  if (second.shape.size == job.input.shape.size && (second.channels == 1) != gray_in) return false;
  std::visit(
      [&]<class Op>(const Op& op) {
        if constexpr (PerPixel<Op>) {
          if (gray_in) return launch_as<Gray8, Gray8>(op, pass, job);
          if (job.output.rows.channels == 1) return launch_as<Rgba8, Gray8>(op, pass, job);
          launch_as<Rgba8, Rgba8>(op, pass, job);
        }
      },
      pass.middle.op);
  return true;
}

}  // namespace warplight
