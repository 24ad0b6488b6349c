// The interpreter of per-pixel programs that stay at 8 bits, which should be bound by memory.
// Between instructions a thread holds its pixels as packed words: up to 16 registers for four
// 16-byte loads, so that many are in flight, and an instruction is decoded once for 16 pixels or
// more.
//
// A colour's table is 64 words of shared memory, so no look-up meets more than a two-way conflict.

#include "kernels/access/writer.cuh"
#include "kernels/pointwise/program.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int table_words = byte_table_size / 4;

/// As many as every card of the architecture can hold at once.
#if __CUDA_ARCH__ >= 800
constexpr int most_blocks = 6;
#else
constexpr int most_blocks = 4;
#endif

/// Past the region a thread repeats its last pixels, so that the loads need no branch.
template <class T, int RowCount>
__device__ __forceinline__ void load_runs(const Rows& rows, Rect region, int x, int top,
                                          PackedRun<T> (&runs)[RowCount]) {
  x = min(x, (region.right() - 1) & -run_texels<T>);
  const auto each_row = [&](auto load) {
#pragma unroll
    for (int row = 0; row < RowCount; ++row) {
      runs[row] = reinterpret<PackedRun<T>>(load(min(top + row_step * row, region.bottom() - 1)));
    }
  };
  if (T::channels == 4 && rows.channels == 3) {
    each_row([&](int y) { return load_rgb_quad<std::uint8_t>(rows, x, y); });
  } else {
    each_row([&](int y) { return load_vector<uint4>(texel_at<T>(rows, x, y)); });
  }
}

template <class T, int RowCount>
__device__ __forceinline__ void look_up(const std::uint8_t* table, bool colour,
                                        PackedRun<T> (&runs)[RowCount]) {
  const int next = T::channels == 4 && colour ? 256 : 0;
#pragma unroll
  for (PackedRun<T>& run : runs) {
#pragma unroll
    for (std::uint32_t& word : run.word) {
      const auto entry = [&](int i) { return table[i * next + __byte_perm(word, 0, 0x4440 + i)]; };
      const std::uint32_t rest = T::channels == 1 ? __byte_perm(entry(2), entry(3), 0x4000)
                                                  : __byte_perm(entry(2), word, 0x7000);
      word = __byte_perm(__byte_perm(entry(0), entry(1), 0x0040), rest, 0x7610);
    }
  }
}

template <class T, int RowCount, class Op>
__device__ __forceinline__ void execute(const Op& op, const Instruction& instruction, Rect region,
                                        int x, int top, PackedRun<T> (&runs)[RowCount]) {
  PackedRun<T> others[RowCount] = {};
  if constexpr (ReadsSecondImage<Op>) load_runs<T>(instruction.operand, region, x, top, others);
#pragma unroll
  for (int row = 0; row < RowCount; ++row) {
    const PackedRun<T> run = runs[row];
    bool same_alpha = true;
    Pixel results[run_texels<T>];
#pragma unroll
    for (int i = 0; i < run_texels<T>; ++i) {
      Site site = instruction.site(x + i, top + row_step * row);
      site.other = others[row][i];
      results[i] = op(run[i], site);
      // Nearly every operation passes alpha on, which the compiler can see, and so not convert it.
      same_alpha &= __float_as_uint(results[i].a) == __float_as_uint(run[i].a);
    }
    const auto result = [&](int i) { return results[i]; };
    runs[row] = same_alpha ? PackedRun<T>::of(result, false).with_alpha_of(run)
                           : PackedRun<T>::of(result, true);
  }
}

/// RGBA words stand for gray too, once a program has made its three colours equal.
template <class T, int RowCount, bool Computes>
__global__ void __launch_bounds__(block_threads, Computes ? 4 : most_blocks)
    byte_program_kernel(const __grid_constant__ Program program, const __grid_constant__ Rows input,
                        const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const int x = tile.x + run_texels<T> * run_of_thread();
  const int top = tile.y + top_row_of_thread(RowCount);
  PackedRun<T> runs[RowCount];
  load_runs<T>(input, region, x, top, runs);

  auto* tables = reinterpret_cast<std::uint32_t(*)[table_words]>(shared_memory());
  for (int i = 0; i < program.count; ++i) {
    if (const auto* table = static_cast<const std::uint32_t*>(program.tables[i])) {
      if (threadIdx.x < table_words) tables[i][threadIdx.x] = __ldg(table + threadIdx.x);
      __syncthreads();
      look_up<T>(reinterpret_cast<const std::uint8_t*>(tables[i]), program.code[i].output.colour,
                 runs);
    } else if constexpr (Computes) {
      visit_op(program.code[i].op, [&]<class Op>(const Op& op) {
        if constexpr (PerPixel<Op> && !std::is_same_v<Op, Copy> &&
                      !std::is_same_v<Op, ConvertColours>)
          execute<T>(op, program.code[i], region, x, top, runs);
      });
    }
  }

#pragma unroll
  for (int row = 0; row < RowCount; ++row) {
    const std::uint32_t* words = runs[row].word;
    if (T::channels == 4 && output.rows.channels == 1) {
      write(output, x, top + row_step * row,
            Packed<Gray8, 4>{pack_bytes(words[0], words[1], words[2], words[3])});
    } else {
      write(output, x, top + row_step * row, runs[row]);
    }
  }
}

template <class T, int RowCount, bool Computes = true>
void launch_as(const Program& program, const Rows& input, const Target& output,
               cudaStream_t stream) {
  const Tiling tiling(output.region(),
                      {run_texels<T> * warp_threads, RowCount * block_threads / warp_threads});
  launch(byte_program_kernel<T, RowCount, Computes>,
         {tiling.count, block_threads, std::size_t{byte_table_size} * program.count}, stream,
         program, input, output, tiling);
}

}  // namespace

bool launch_byte_program(const Program& program, const Rows& input, const Target& output,
                         cudaStream_t stream) {
  const bool gray = input.channels == 1;
  if (input.shape.format.depth != Depth::u8 || (gray && output.rows.channels != 1)) return false;
  for (int i = 0; i < program.count; ++i) {
    const Instruction& instruction = program.code[i];
    const auto [per_sample, second_image] = std::visit(
        []<class Op>(const Op&) { return std::pair(PerSample<Op>, ReadsSecondImage<Op>); },
        instruction.op);
    if (instruction.output.depth != Depth::u8 || (gray && instruction.output.channels() != 1) ||
        (per_sample && program.tables[i] == nullptr) ||
        (second_image && ((instruction.operand.channels == 1) != gray ||
                          instruction.operand.shape.format.depth != Depth::u8)) ||
        std::holds_alternative<ConvertColours>(instruction.op)) {
      return false;
    }
  }
  // Gray has four times the pixels in a run. It computes fewer rows, so that they stay in
  // registers, and a table alone is too short to hide the loads unless more blocks are resident.
  const bool only_table = program.count == 1 && program.tables[0] != nullptr;
  const auto launch_it = !gray        ? launch_as<Rgba8, 4>
                         : only_table ? launch_as<Gray8, 4, false>
                                      : launch_as<Gray8, 2>;
  launch_it(program, input, output, stream);
  return true;
}

}  // namespace warplight
