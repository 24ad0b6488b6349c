// The commonest program that leaves 8 bits: opaque colour goes through a table of floats, one cheap
// operation and perhaps a curve, and is rounded into a table of bytes. The general interpreter
// spends most of that on gathering from its tables and on choosing its next instruction. Here the
// tables lie in shared memory, and each operation has a kernel of its own.

#include "kernels/access/writer.cuh"
#include "kernels/pointwise/program.cuh"

namespace warplight {
namespace {

constexpr int thread_rows = 4;
constexpr Size colour_tile{4 * warp_threads, thread_rows* block_threads / warp_threads};

/// A dearer one would gain little, and take long to compile.
template <class Op>
concept IsCheap =
    PerPixel<Op> && !ReadsSecondImage<Op> && !ReadsMask<Op> && !ReadsTable<Op> && Op::cost <= 50;

/// All but the operation itself.
struct Surroundings {
  Rows input;
  bool swaps_first = false;
  const float* floats = nullptr;  ///< Without it, the bytes only change their depth.
  const float* constants = nullptr;
  bool has_curve = false;
  ApplyCurve curve = {};
  const std::uint32_t* bytes = nullptr;
  bool swaps_last = false;
};

template <class Op>
__global__ void __launch_bounds__(block_threads, 4)
    colour_kernel(const __grid_constant__ Op op, const __grid_constant__ Surroundings around,
                  const __grid_constant__ Target output, const Tiling tiling) {
  __shared__ float floats[byte_table_size];
  __shared__ std::uint32_t words[byte_table_size / 4];
  const Rect region = output.region();
  const int x = tiling.tile().x + 4 * run_of_thread();
  const int top = tiling.tile().y + top_row_of_thread(thread_rows);
  Run<Rgba8, 4> quads[thread_rows];
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    quads[row] = load_quad<Rgba8>(around.input, min(x, (region.right() - 1) & -4),
                                  min(top + row_step * row, region.bottom() - 1));
  }
#pragma unroll
  for (int i = 0; i < byte_table_size; i += block_threads) {
    floats[i + threadIdx.x] =
        around.floats != nullptr ? __ldg(around.floats + i + threadIdx.x)
                                 : ChangeDepth::between(Depth::u8, Depth::f32)(threadIdx.x, Site{});
  }
  if (around.bytes != nullptr && threadIdx.x < byte_table_size / 4)
    words[threadIdx.x] = __ldg(around.bytes + threadIdx.x);
  __syncthreads();

  const auto level = [](std::uint32_t word, int channel) {
    return __byte_perm(word, 0, 0x4440 + channel);
  };
  const int red = around.swaps_first ? 2 : 0;
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    const int y = top + row_step * row;
    Pixel pixels[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const std::uint32_t word = quads[row].at[i].bits;
      pixels[i] = op(Pixel{floats[level(word, red)], floats[256 + level(word, 1)],
                           floats[512 + level(word, 2 - red)], 1},
                     Site{x + i, y, 0, {}, 0, around.constants, {}});
    }
    if (around.has_curve) {
#pragma unroll
      for (Pixel& pixel : pixels) pixel = apply_op(around.curve, pixel, {}, true);
    }
    auto quad = Packed<Rgba8, 4>::of(
        [&](int i) { return pixels[i].map([](float value) { return value * Rgba8::full; }); },
        false);
    if (around.bytes != nullptr) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(words);
#pragma unroll
      for (std::uint32_t& word : quad.word) {
        word = pack_bytes(bytes[level(word, 0)], bytes[256 + level(word, 1)],
                          bytes[512 + level(word, 2)], 0xFF);
      }
    }
#pragma unroll
    for (std::uint32_t& word : quad.word)
      word = __byte_perm(word, 0, around.swaps_last ? 0x3012 : 0x3210);
    write(output, x, y, quad);
  }
}

static_assert(block_threads == 256, "a thread fills its own level of each table");

/// Reads a program's instructions from the first on.
class Reader {
 public:
  explicit Reader(const Program& program) : program_(program) {}

  [[nodiscard]] bool is_at_end() const { return next_ == program_.count; }
  /// Each of these takes the next one if it is of that kind, and gives that depth.
  const void* table(Depth depth) {
    return gives(depth) && program_.tables[next_] != nullptr ? program_.tables[next_++] : nullptr;
  }
  const Instruction* instruction(Depth depth) {
    return gives(depth) && program_.tables[next_] == nullptr ? &program_.code[next_++] : nullptr;
  }
  template <class Op>
  const Op* op(Depth depth) {
    const Op* found = is_at_end() ? nullptr : std::get_if<Op>(&program_.code[next_].op);
    return found != nullptr && instruction(depth) != nullptr ? found : nullptr;
  }

 private:
  [[nodiscard]] bool gives(Depth depth) const {
    if (is_at_end()) return false;
    const Instruction& next = program_.code[next_];
    return next.output.depth == depth && next.output.channels() == 3 &&
           next.wiring.load == (next_ == 0 ? 0 : Wiring::none);
  }

  const Program& program_;
  int next_ = 0;
};

/// Other scales serve a second image's units.
bool is_usual(const ChangeDepth* change, Depth from, Depth to) {
  return change != nullptr && change->factor == ChangeDepth::between(from, to).factor;
}

}  // namespace

bool launch_colour_program(const Program& program, const Target& output, cudaStream_t stream) {
  using enum Depth;
  Surroundings around{program.inputs[0]};
  const Format format = around.input.shape.format;
  if (around.input.data == nullptr || format.depth != u8 || format.channels() != 3) return false;
  Reader reader(program);
  around.swaps_first = reader.op<SwapRedAndBlue>(u8) != nullptr;
  around.floats = static_cast<const float*>(reader.table(f32));
  if (around.floats == nullptr && !is_usual(reader.op<ChangeDepth>(f32), u8, f32)) return false;
  const Instruction* middle = reader.instruction(f32);
  if (const auto* curve = reader.op<ApplyCurve>(f32)) {
    around.has_curve = true;
    around.curve = *curve;
  }
  if (middle == nullptr || !is_usual(reader.op<ChangeDepth>(u8), f32, u8)) return false;
  around.constants = middle->constants;
  around.bytes = static_cast<const std::uint32_t*>(reader.table(u8));
  around.swaps_last = reader.op<SwapRedAndBlue>(u8) != nullptr;
  const auto launch_it = [&]<class Op>(const Op& op) {
    if constexpr (IsCheap<Op>) {
      const Tiling tiling(output.region(), colour_tile);
      launch(colour_kernel<Op>, {tiling.count}, stream, op, around, output, tiling);
    }
    return IsCheap<Op>;
  };
  return reader.is_at_end() && std::visit(launch_it, middle->op);
}

}  // namespace warplight
