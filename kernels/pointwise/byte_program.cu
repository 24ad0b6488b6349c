// The interpreter of per-pixel programs that stay at 8 bits, which should be bound by memory.
// Between instructions a thread holds its pixels as packed words: up to 16 registers for four
// 16-byte loads, so that many are in flight, and an instruction is decoded once for 16 pixels or
// more.
//
// A colour's table is 64 words of shared memory, so no look-up meets more than a two-way conflict.
// A result that a later instruction needs waits there too, still packed.

#include "kernels/access/writer.cuh"
#include "kernels/pointwise/program.cuh"
#include "kernels/runtime/card_kind.cuh"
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
  } else if (T::channels == 4 && rows.channels == 1) {
    each_row([&](int y) {
      const auto grays = load_vector<std::uint32_t>(texel_at<Gray8>(rows, x, y));
      const auto opaque = [&](int i) { return __byte_perm(grays, ~0U, 0x4000 + 0x111 * i); };
      return make_uint4(opaque(0), opaque(1), opaque(2), opaque(3));
    });
  } else {
    each_row([&](int y) { return load_vector<uint4>(texel_at<T>(rows, x, y)); });
  }
}

/// Where a thread's runs lie, and where it keeps them.
template <class T, int RowCount>
struct Thread {
  static constexpr std::size_t slot_bytes = sizeof(PackedRun<T>) * RowCount * block_threads;

  __device__ __forceinline__ uint4& kept(int place, int row) const {
    auto* slots = reinterpret_cast<uint4*>(shared_memory() + program.count * byte_table_size);
    return slots[((place - max_inputs) * RowCount + row) * block_threads + threadIdx.x];
  }
  /// From an input or a slot.
  __device__ __forceinline__ void fetch(int place, PackedRun<T> (&runs)[RowCount]) const {
    if (place < max_inputs) return load_runs<T>(program.inputs[place], region, x, top, runs);
#pragma unroll
    for (int row = 0; row < RowCount; ++row)
      runs[row] = load_vector<PackedRun<T>>(&kept(place, row));
  }

  const Program& program;
  Rect region;
  int x;
  int top;
};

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
__device__ __forceinline__ void execute(const Op& op, const Instruction& instruction,
                                        const Thread<T, RowCount>& thread,
                                        PackedRun<T> (&runs)[RowCount]) {
  PackedRun<T> others[RowCount] = {};
  if constexpr (ReadsSecondImage<Op>) thread.fetch(instruction.wiring.others[0], others);
#pragma unroll
  for (int row = 0; row < RowCount; ++row) {
    const PackedRun<T> run = runs[row];
    bool same_alpha = true;
    Pixel results[run_texels<T>];
#pragma unroll
    for (int i = 0; i < run_texels<T>; ++i) {
      Site site = instruction.site(thread.x + i, thread.top + row_step * row);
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

/// These rules have instructions that take four bytes at once.
__device__ std::uint32_t on_bytes(Sum, std::uint32_t a, std::uint32_t b) { return __vaddus4(a, b); }
__device__ std::uint32_t on_bytes(Remainder, std::uint32_t a, std::uint32_t b) {
  return __vsubus4(a, b);
}
__device__ std::uint32_t on_bytes(AbsoluteDifference, std::uint32_t a, std::uint32_t b) {
  return __vabsdiffu4(a, b);
}
__device__ std::uint32_t on_bytes(Least, std::uint32_t a, std::uint32_t b) {
  return __vminu4(a, b);
}
__device__ std::uint32_t on_bytes(Greatest, std::uint32_t a, std::uint32_t b) {
  return __vmaxu4(a, b);
}
template <class Rule>
__device__ std::uint32_t on_bytes(BitwiseRule<Rule>, std::uint32_t a, std::uint32_t b) {
  return Rule::bits(a, b);
}

/// One correction makes the quotient by a byte the very float that a division gives. A divisor of 0
/// gives NaN, which is stored as 0.
__device__ __forceinline__ std::uint32_t quotients(std::uint32_t a, std::uint32_t b, float scale) {
  const auto quotient = [&](int byte) {
    const float dividend = sample_of<std::uint8_t>(a, byte) * scale;
    const float divisor = sample_of<std::uint8_t>(b, byte);
    float inverse = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(divisor));
    const float guess = dividend * inverse;
    return fmaf(fmaf(-divisor, guess, dividend), inverse, guess);
  };
  return round_to_bytes(quotient(0), quotient(1), quotient(2), quotient(3));
}

template <class Rule>
concept WorksOnBytes = std::is_same_v<Rule, Quotient> || requires(Rule rule) {
  on_bytes(rule, 0, 0);
};

/// Outside what it covers, the second image is the black or the white that changes nothing. A
/// quotient has no such value, so one that covers less is left to the other interpreter.
template <class T, int RowCount, WorksOnBytes Rule>
__device__ __forceinline__ void execute(const Arithmetic<Rule>& op, const Instruction& instruction,
                                        const Thread<T, RowCount>& thread,
                                        PackedRun<T> (&runs)[RowCount]) {
  PackedRun<T> others[RowCount];
  thread.fetch(instruction.wiring.others[0], others);
#pragma unroll
  for (int row = 0; row < RowCount; ++row) {
    PackedRun<T> results;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if constexpr (std::is_same_v<Rule, Quotient>)
        results.word[i] = quotients(runs[row].word[i], others[row].word[i], op.terms.own[0]);
      else
        results.word[i] = on_bytes(Rule{}, runs[row].word[i], others[row].word[i]);
    }
    runs[row] = results.with_alpha_of(runs[row]);
  }
}

template <int RowCount>
__device__ __forceinline__ void execute(const Gray& /*op*/, const Instruction& /*instruction*/,
                                        const Thread<Rgba8, RowCount>& /*thread*/,
                                        PackedRun<Rgba8> (&runs)[RowCount]) {
#pragma unroll
  for (PackedRun<Rgba8>& run : runs) {
#pragma unroll
    for (std::uint32_t& word : run.word) word = __byte_perm(doubled_gray(word), word, 0x7222);
  }
}

template <int RowCount>
__device__ __forceinline__ void execute(const SwapRedAndBlue& /*op*/,
                                        const Instruction& /*instruction*/,
                                        const Thread<Rgba8, RowCount>& /*thread*/,
                                        PackedRun<Rgba8> (&runs)[RowCount]) {
#pragma unroll
  for (PackedRun<Rgba8>& run : runs) {
#pragma unroll
    for (std::uint32_t& word : run.word) word = __byte_perm(word, 0, 0x3012);
  }
}

template <int RowCount>
__device__ __forceinline__ void execute(const Merge& op, const Instruction& instruction,
                                        const Thread<Rgba8, RowCount>& thread,
                                        PackedRun<Rgba8> (&runs)[RowCount]) {
  PackedRun<Rgba8> others[RowCount];
  thread.fetch(instruction.wiring.others[0], others);
  const unsigned picks = 0x3210 + ((4 - op.channel) << (4 * op.channel));
#pragma unroll
  for (int i = 0; i < 4 * RowCount; ++i) {
    std::uint32_t& word = runs[i / 4].word[i % 4];
    word = __byte_perm(word, others[i / 4].word[i % 4], picks);
  }
}

/// A byte under the rounding bias is the very float that the definition adds to, and the sum's low
/// byte is the result. So a sample takes two shuffles, a subtraction and a multiply-add.
template <class T, int RowCount, bool Masked>
__device__ __forceinline__ void execute(const Mix<Masked>& op, const Instruction& instruction,
                                        const Thread<T, RowCount>& thread,
                                        PackedRun<T> (&runs)[RowCount]) {
  PackedRun<T> before[RowCount];
  PackedRun<T> masks[RowCount] = {};
  thread.fetch(instruction.wiring.others[0], before);
  if constexpr (Masked) thread.fetch(instruction.wiring.others[1], masks);
  const auto biased = [](std::uint32_t word, int byte) {
    return __uint_as_float(__byte_perm(word, __float_as_uint(rounding_bias), 0x7440 + byte));
  };
#pragma unroll
  for (int row = 0; row < RowCount; ++row) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const auto mixed = [&](int byte) {
        const float mask = sample_of<std::uint8_t>(masks[row].word[i], T::channels == 1 ? byte : 0);
        const float from = biased(before[row].word[i], byte);
        return __float_as_uint(fmaf(biased(runs[row].word[i], byte) - from,
                                    Masked ? mask * op.strength : op.strength, from));
      };
      runs[row].word[i] = pack_bytes(mixed(0), mixed(1), mixed(2), mixed(3));
    }
  }
}

__device__ __forceinline__ float* mixed_table() {
  __shared__ float table[byte_table_size];
  return table;
}

/// A table of floats whose entries are mixed with the bytes that they are looked up from, and
/// rounded. It computes just what its four instructions would.
template <class T, int RowCount, bool Masked>
__device__ __forceinline__ void mix_through(const float* entries, const Mix<Masked>& mix,
                                            const Instruction& instruction,
                                            const Thread<T, RowCount>& thread,
                                            PackedRun<T> (&runs)[RowCount]) {
  float* const table = mixed_table();
  for (int i = threadIdx.x; i < byte_table_size; i += block_threads) table[i] = __ldg(entries + i);
  PackedRun<T> masks[RowCount] = {};
  if constexpr (Masked) thread.fetch(instruction.wiring.others[1], masks);
  __syncthreads();
  const int next = T::channels == 4 && instruction.output.colour ? 256 : 0;
  const Mix<Masked> on_floats{mix.strength, mix.mask_full, false};
#pragma unroll
  for (int row = 0; row < RowCount; ++row) {
    PackedRun<T> results;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const std::uint32_t word = runs[row].word[i];
      const auto mixed = [&](int byte) {
        Site site;
        site.other.r =
            ChangeDepth::between(Depth::u8, Depth::f32)(sample_of<std::uint8_t>(word, byte), site);
        site.mask = sample_of<std::uint8_t>(masks[row].word[i], T::channels == 1 ? byte : 0);
        const float after = table[byte * next + __byte_perm(word, 0, 0x4440 + byte)];
        return on_floats({.r = after}, site).r * T::full;
      };
      results.word[i] =
          round_to_bytes(mixed(0), mixed(1), mixed(2), mixed(T::channels == 1 ? 3 : 2));
    }
    runs[row] = results.with_alpha_of(runs[row]);
  }
}

/// RGBA words stand for gray too, once a program has made its three colours equal.
template <class T, int RowCount, bool Computes>
__global__ void __launch_bounds__(block_threads, Computes ? resident_blocks(4) : most_blocks)
    byte_program_kernel(const __grid_constant__ Program program,
                        const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const int x = tile.x + run_texels<T> * run_of_thread();
  const int top = tile.y + top_row_of_thread(RowCount);
  Thread<T, RowCount> thread{program, region, x, top};
  // Or the compiler would keep what every operation makes of the place in registers throughout.
  const auto forget_place = [&] { asm volatile("" : "+r"(thread.x), "+r"(thread.top)); };
  PackedRun<T> runs[RowCount] = {};
  if (const int first = program.code[0].wiring.load; first != Wiring::none)
    load_runs<T>(program.inputs[first], region, x, top, runs);

  auto* tables = reinterpret_cast<std::uint32_t(*)[table_words]>(shared_memory());
  for (int i = 0; i < (Computes ? program.count : 1); ++i) {
    forget_place();
    const Wiring& wiring = program.code[i].wiring;
    if (i > 0 && wiring.load != Wiring::none) thread.fetch(wiring.load, runs);
    if (Computes && i == program.mixed_table) {
      visit_op(program.code[i].op, [&]<class Op>(const Op& op) {
        if constexpr (std::is_same_v<Op, Mix<true>> || std::is_same_v<Op, Mix<false>>)
          mix_through(static_cast<const float*>(program.tables[i]), op, program.code[i], thread,
                      runs);
      });
    } else if (const auto* table = static_cast<const std::uint32_t*>(program.tables[i])) {
      if (threadIdx.x < table_words) tables[i][threadIdx.x] = __ldg(table + threadIdx.x);
      __syncthreads();
      look_up<T>(reinterpret_cast<const std::uint8_t*>(tables[i]), program.code[i].output.colour,
                 runs);
    } else if constexpr (Computes) {
      visit_op(program.code[i].op, [&]<class Op>(const Op& op) {
        if constexpr (PerPixel<Op> && !std::is_same_v<Op, Copy> && !NotForBytes<Op> &&
                      (T::channels == 4 || !OnlyInColour<Op>))
          execute(op, program.code[i], thread, runs);
      });
    }
    if (wiring.keep == Wiring::none) continue;
#pragma unroll
    for (int row = 0; row < RowCount; ++row)
      store_vector(&thread.kept(wiring.keep, row), runs[row]);
  }

  forget_place();
#pragma unroll
  for (int row = 0; row < RowCount; ++row) {
    const std::uint32_t* words = runs[row].word;
    if (T::channels == 4 && output.rows.channels == 1) {
      write(output, thread.x, thread.top + row_step * row,
            Packed<Gray8, 4>{pack_bytes(words[0], words[1], words[2], words[3])});
    } else {
      write(output, thread.x, thread.top + row_step * row, runs[row]);
    }
  }
}

template <class T, int RowCount, bool Computes = true>
void launch_as(const Program& program, const Target& output, cudaStream_t stream) {
  const Tiling tiling(output.region(),
                      {run_texels<T> * warp_threads, RowCount * block_threads / warp_threads});
  launch(byte_program_kernel<T, RowCount, Computes>,
         {tiling.count, block_threads,
          std::size_t{byte_table_size} * program.count +
              Thread<T, RowCount>::slot_bytes * program.slots},
         stream, program, output, tiling);
}

/// Per-sample steps under a mask leave 8 bits only for four instructions: the input as floats, a
/// table of the same input, their mix, and its rounding. This makes the first such four into one.
Program with_mixed_table(const Program& program) {
  const auto changes_depth = [&](int i, Depth to) {
    return program.tables[i] == nullptr &&
           std::holds_alternative<ChangeDepth>(program.code[i].op) &&
           program.code[i].output.depth == to;
  };
  int before = 0;
  while (before < program.count && program.code[before].output.depth == Depth::u8) ++before;
  int table = before + 1;
  while (table < program.count && program.code[table].output.depth == Depth::u8) ++table;
  if (table + 2 >= program.count) return program;
  const Instruction& mix = program.code[table + 1];
  const Instruction& rounding = program.code[table + 2];
  const Wiring& input = program.code[before].wiring;
  const Instruction& next = program.code[before + 1];
  const bool next_starts_anew = next.wiring.load != Wiring::none ||
                                std::holds_alternative<LinearMask>(next.op) ||
                                std::holds_alternative<RadialMask>(next.op);
  const bool fits =
      changes_depth(before, Depth::f32) && input.load != Wiring::none && input.load < max_inputs &&
      next_starts_anew && program.tables[table] != nullptr &&
      program.code[table].wiring.load == input.load &&
      program.code[table].wiring.keep == Wiring::none &&
      (std::holds_alternative<Mix<true>>(mix.op) || std::holds_alternative<Mix<false>>(mix.op)) &&
      mix.wiring.load == Wiring::none && mix.wiring.others[0] == input.keep &&
      mix.wiring.others[1] != input.keep && mix.wiring.keep == Wiring::none &&
      changes_depth(table + 2, Depth::u8) && rounding.wiring.load == Wiring::none;
  if (!fits) return program;

  Program joined = program;
  joined.count = 0;
  for (int i = 0; i < program.count; ++i) {
    if (i == before || i == table + 1 || i == table + 2) continue;
    joined.tables[joined.count] = program.tables[i];
    joined.code[joined.count++] = program.code[i];
  }
  joined.mixed_table = table - 1;
  Instruction& one = joined.code[joined.mixed_table] = mix;
  one.output = rounding.output;
  one.wiring.load = input.load;
  one.wiring.keep = rounding.wiring.keep;
  return joined;
}

}  // namespace

bool launch_byte_program(const Program& whole, const Target& output, cudaStream_t stream) {
  const Program program = with_mixed_table(whole);
  bool gray = true;
  for (const Rows& input : program.inputs) {
    if (input.data == nullptr) continue;
    if (input.shape.format.depth != Depth::u8) return false;
    gray &= input.channels == 1;
  }
  for (int i = 0; i < program.count; ++i) {
    const Instruction& instruction = program.code[i];
    // A table's own instruction is a copy.
    const bool is_left_out = std::visit(
        []<class Op>(const Op&) { return PerSample<Op> || NotForBytes<Op>; }, instruction.op);
    if (instruction.output.depth != Depth::u8 || is_left_out) return false;
    const auto* division = std::get_if<Arithmetic<Quotient>>(&instruction.op);
    if (division != nullptr && division->covered.overlap(output.region()) != output.region())
      return false;
    gray &= instruction.output.channels() == 1;
  }
  // Gray has four times the pixels in a run. It computes fewer rows, so that they stay in
  // registers. A table alone is too short to hide the loads unless more blocks are resident.
  const bool only_table =
      program.count == 1 && program.tables[0] != nullptr && program.mixed_table < 0;
  const auto launch_it =
      !gray ? (only_table ? launch_as<Rgba8, 4, false> : launch_as<Rgba8, 4>) : launch_as<Gray8, 2>;
  launch_it(program, output, stream);
  return true;
}

}  // namespace warplight
