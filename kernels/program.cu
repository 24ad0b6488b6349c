// The interpreter of per-pixel programs: any steps, at any depth, in one trip through memory.
// A thread takes four pixels from each of two rows, and runs each instruction on all eight, so the
// interpreter's branches are paid once for eight pixels.

#include <optional>

#include "kernels/byte_pass.cuh"
#include "kernels/launch.cuh"
#include "kernels/writer.cuh"

namespace warplight {
namespace {

constexpr int program_threads = 128;
constexpr int thread_rows = 2;
constexpr int thread_pixels = 4 * thread_rows;
constexpr Size program_tile{4 * warp_threads, thread_rows* program_threads / warp_threads};

using Pixels = Pixel[thread_pixels];

struct Program {
  int count = 0;
  Instruction code[max_instructions];
  /// Where one is set, it stands for its instruction: a table for each colour, in device memory.
  const void* tables[max_instructions] = {};
};

/// Calls `function(T{})` with the Texel that rows are read or written as.
template <class Function>
__device__ __forceinline__ void by_format(const Rows& rows, Function function) {
  const Depth depth = rows.shape.format.depth;
  if (rows.channels == 1) {
    if (depth == Depth::u8) return function(Texel<std::uint8_t, 1>{});
    if (depth == Depth::u16) return function(Texel<std::uint16_t, 1>{});
    return function(Texel<float, 1>{});
  }
  if (depth == Depth::u8) return function(Texel<std::uint8_t, 4>{});
  if (depth == Depth::u16) return function(Texel<std::uint16_t, 4>{});
  function(Texel<float, 4>{});
}

/// The column of a thread's quads, and their rows. Past the region's end a row repeats the last.
struct Place {
  int x;
  int y[thread_rows];
};

template <int RowCount>
__device__ __forceinline__ void load_pixels(const Rows& rows, int x, const int* y, Pixel* pixels) {
  by_format(rows, [&]<class T>(T) {
    Run<T, 4> quads[RowCount];
#pragma unroll
    for (int row = 0; row < RowCount; ++row) quads[row] = load_quad<T>(rows, x, y[row]);
#pragma unroll
    for (int i = 0; i < 4 * RowCount; ++i) pixels[i] = to_pixel(quads[i / 4].at[i % 4]);
  });
}

template <class Sample>
__device__ __forceinline__ void look_up(const Sample* table, bool colour, Pixels& pixels) {
  constexpr unsigned entries = 1U << (8 * sizeof(Sample));
  const auto entry = [&](float value, unsigned channel) {
    const Sample* own = table + (low_bits(value) & (entries - 1));
    return sample_of<Sample>(__ldg(own + channel * entries), 0);
  };
  if (colour) {
#pragma unroll
    for (Pixel& p : pixels) p = {entry(p.r, 0), entry(p.g, 1), entry(p.b, 2), p.a};
  } else {
#pragma unroll
    for (Pixel& p : pixels) p = p.with_gray(entry(p.r, 0));
  }
}

__device__ __forceinline__ void execute(const Instruction& instruction, const Place& place,
                                        Pixels& pixels) {
  visit_op(instruction.op, [&]<class Op>(const Op& op) {
    const auto apply = [&](bool colour) {
#pragma unroll
      for (int row = 0; row < thread_rows; ++row) {
        Pixel others[4];
        if constexpr (ReadsSecondImage<Op>) {
          load_pixels<1>(instruction.operand, place.x, place.y + row, others);
        }
#pragma unroll
        for (int i = 0; i < 4; ++i) {
          Site site = instruction.site(place.x + i, place.y[row]);
          site.other = others[i];
          pixels[4 * row + i] = apply_op(op, pixels[4 * row + i], site, colour);
        }
      }
    };
    if (PerSample<Op> && !instruction.output.colour) return apply(false);
    apply(true);
  });
  if (instruction.output.depth == Depth::f32) return;
  const float full = instruction.output.full();
#pragma unroll
  for (Pixel& pixel : pixels) pixel = pixel.map([=](float v) { return round_sample(v, full); });
}

__global__ void __launch_bounds__(program_threads, 7)
    program_kernel(const __grid_constant__ Program program, const __grid_constant__ Rows input,
                   const __grid_constant__ Target output, const Tiling tiling) {
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const int top = tile.y + thread_rows * (threadIdx.x / warp_threads);
  const Place place{tile.x + 4 * static_cast<int>(threadIdx.x % warp_threads),
                    {top, min(top + 1, region.bottom() - 1)}};
  if (place.x >= region.right() || top >= region.bottom()) return;

  Pixels pixels;
  load_pixels<thread_rows>(input, place.x, place.y, pixels);
  for (int i = 0; i < program.count; ++i) {
    const Format format = program.code[i].output;
    if (program.tables[i] == nullptr) {
      execute(program.code[i], place, pixels);
    } else if (format.depth == Depth::u8) {
      look_up(static_cast<const std::uint8_t*>(program.tables[i]), format.colour, pixels);
    } else {
      look_up(static_cast<const std::uint16_t*>(program.tables[i]), format.colour, pixels);
    }
  }
  by_format(output.rows, [&]<class T>(T) {
#pragma unroll
    for (int row = 0; row < thread_rows; ++row) {
      Run<T, 4> quad;
#pragma unroll
      for (int i = 0; i < 4; ++i) quad.at[i] = pack_texel<T>(pixels[4 * row + i]);
      write(output, place.x, top + row, quad);
    }
  });
}

constexpr int deep_entries = 65536;

__global__ void tabulate_kernel(const __grid_constant__ Program run, std::uint16_t* table) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  table[i] = static_cast<std::uint16_t>(
      table_entry(run.code, run.count, static_cast<float>(i % deep_entries), i / deep_entries));
}

void append(Program& program, const KernelJob& job, const Segment& segment) {
  for (std::size_t stage = segment.first; stage < segment.first + segment.count; ++stage) {
    Instruction& instruction = program.code[program.count++] = job.instruction(stage);
    instruction.constants = job.constants(stage);
  }
}

/// 8-bit tables are built by the host, in microseconds, and so equal `reference` exactly. A 16-bit
/// one would take it milliseconds, so a kernel builds that.
const void* place_table(const KernelJob& job, const Segment& segment) {
  const Format format = job.pass.stages[segment.first].input.format;
  const std::string key = job.pass.table_key(segment);
  if (format.depth == Depth::u8) {
    return job.ring.find_or_fill(key, byte_table_size, [&](std::byte* to) {
      const auto table = tabulate<std::uint8_t>(job.pass, segment, 3);
      job.ring.send(to, std::as_bytes(std::span(table)));
    });
  }
  return job.ring.find_or_fill(key, 3 * deep_entries * sizeof(std::uint16_t), [&](std::byte* to) {
    Program run;
    append(run, job, segment);
    launch(tabulate_kernel, {3 * deep_entries / block_threads}, job.stream, run,
           reinterpret_cast<std::uint16_t*>(to));
  });
}

/// A 16-bit table is too large to gather from cheaply, so a short run is computed instead, with the
/// very code that would have built its table.
bool table_pays(const Pass& pass, const Segment& segment) {
  constexpr double deep_look_up_cost = 300;
  if (!segment.table) return false;
  if (pass.stages[segment.first].input.format.depth == Depth::u8) return true;
  return pass.stages.size() > max_instructions || pass.arithmetic(segment) > deep_look_up_cost;
}

std::optional<BytePass> as_byte_pass(const KernelJob& job) {
  const Pass& pass = job.pass;
  const auto is_deep = [](const Stage& stage) { return stage.output.format.depth != Depth::u8; };
  if (pass.input().format.depth != Depth::u8 || std::ranges::any_of(pass.stages, is_deep) ||
      std::ranges::count(pass.segments, false, &Segment::table) > 1 || pass.segments.size() > 3) {
    return std::nullopt;
  }
  BytePass bytes;
  auto segment = pass.segments.begin();
  const auto take_table = [&]() -> const std::uint8_t* {
    if (segment == pass.segments.end() || !segment->table) return nullptr;
    return static_cast<const std::uint8_t*>(place_table(job, *segment++));
  };
  bytes.head = take_table();
  if (segment != pass.segments.end() && !segment->table) {
    bytes.middle = job.instruction(segment->first);
    bytes.middle.constants = job.constants(segment++->first);
  }
  bytes.tail = take_table();
  return segment == pass.segments.end() ? std::optional(bytes) : std::nullopt;
}

}  // namespace

void launch_program(const KernelJob& job) {
  const Pass& pass = job.pass;
  if (const auto bytes = as_byte_pass(job); bytes && launch_byte_pass(*bytes, job)) return;
  Program program;
  double arithmetic = 0;
  for (const Segment& segment : pass.segments) {
    if (table_pays(pass, segment)) {
      program.tables[program.count] = place_table(job, segment);
      program.code[program.count++].output = pass.stages[segment.first].output.format;
    } else {
      append(program, job, segment);
      arithmetic += pass.arithmetic(segment);
    }
  }
  job.in_bands(arithmetic, 0, [&](const Target& band) {
    const Tiling tiling(band.region(), program_tile);
    launch(program_kernel, {tiling.count, program_threads}, job.stream, program, job.input, band,
           tiling);
  });
}

}  // namespace warplight
