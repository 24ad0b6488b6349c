// The interpreter of per-pixel programs: any steps, at any depth, in one trip through memory.
// A thread takes four pixels from each of two rows, and runs each instruction on all eight, so the
// interpreter's branches are paid once for eight pixels. A result that a later instruction needs
// waits in shared memory, so a program without branches pays no registers for them.

#include "core/plan/pass_job.h"
#include "core/plan/program.h"
#include "kernels/access/writer.cuh"
#include "kernels/pointwise/program.cuh"
#include "kernels/runtime/card_kind.cuh"
#include "kernels/runtime/launch.cuh"

namespace warplight {
namespace {

constexpr int program_threads = 128;
constexpr int thread_rows = 2;
constexpr int thread_pixels = 4 * thread_rows;
constexpr Size program_tile{4 * warp_threads, thread_rows* program_threads / warp_threads};

using Pixels = Pixel[thread_pixels];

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

constexpr std::size_t slot_bytes = sizeof(Pixels) * program_threads;

/// One channel of this thread's pixel `index` in a slot. A mask is read without the other three.
__device__ __forceinline__ float& kept(int place, int index, int channel) {
  const int plane = ((place - max_inputs) * thread_pixels + index) * 4 + channel;
  return reinterpret_cast<float*>(shared_memory())[plane * program_threads + threadIdx.x];
}

__device__ __forceinline__ void keep(int place, const Pixels& pixels) {
#pragma unroll
  for (int i = 0; i < 4 * thread_pixels; ++i)
    kept(place, i / 4, i % 4) = pixels[i / 4].channel(i % 4);
}

/// Some of this thread's rows, from an input or a slot.
template <int RowCount>
__device__ __forceinline__ void fetch(const Program& program, int from, const Place& place, int row,
                                      Pixel* pixels) {
  if (from < max_inputs)
    return load_pixels<RowCount>(program.inputs[from], place.x, place.y + row, pixels);
#pragma unroll
  for (int i = 0; i < 4 * RowCount; ++i) {
    const auto sample = [&](int channel) { return kept(from, 4 * row + i, channel); };
    pixels[i] = {sample(0), sample(1), sample(2), sample(3)};
  }
}

/// A table of floats that reads opaque 8-bit colour takes its indexes straight from the bytes.
__device__ __forceinline__ void load_through(const void* table, const Rows& rows,
                                             const Place& place, Pixels& pixels) {
  Run<Rgba8, 4> quads[thread_rows];
#pragma unroll
  for (int row = 0; row < thread_rows; ++row)
    quads[row] = load_quad<Rgba8>(rows, place.x, place.y[row]);
#pragma unroll
  for (int i = 0; i < thread_pixels; ++i) {
    const auto entry = [&](int channel) {
      const unsigned level = __byte_perm(quads[i / 4].at[i % 4].bits, 0, 0x4440 + channel);
      return __ldg(static_cast<const float*>(table) + 256 * channel + level);
    };
    pixels[i] = {entry(0), entry(1), entry(2), 1};
  }
}

template <class In, class Out>
__device__ __forceinline__ void look_up(const void* table, bool colour, Pixels& pixels) {
  constexpr unsigned entries = 1U << (8 * sizeof(In));
  const auto entry = [&](float value, unsigned channel) {
    const Out found = __ldg(static_cast<const Out*>(table) + (low_bits(value) & (entries - 1)) +
                            channel * entries);
    if constexpr (std::is_same_v<Out, float>) {
      return found;
    } else {
      return sample_of<Out>(found, 0);
    }
  };
  if constexpr (std::is_same_v<Out, float>) {
#pragma unroll
    for (Pixel& p : pixels) p.a = ChangeDepth::between(depth_of<In>, Depth::f32).alpha(p.a);
  }
  if (colour) {
#pragma unroll
    for (Pixel& p : pixels) p = {entry(p.r, 0), entry(p.g, 1), entry(p.b, 2), p.a};
  } else {
#pragma unroll
    for (Pixel& p : pixels) p = p.with_gray(entry(p.r, 0));
  }
}

template <bool Colour, class Op>
__device__ __forceinline__ void apply(const Op& op, const Program& program,
                                      const Instruction& instruction, const Place& place,
                                      Pixels& pixels) {
#pragma unroll
  for (int row = 0; row < thread_rows; ++row) {
    Pixel others[4];
    Pixel masks[4];
    if constexpr (ReadsMask<Op>) fetch<1>(program, instruction.wiring.others[1], place, row, masks);
    if constexpr (ReadsSecondImage<Op>)
      fetch<1>(program, instruction.wiring.others[0], place, row, others);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      Site site = instruction.site(place.x + i, place.y[row]);
      site.other = others[i];
      site.mask = masks[i].r;
      pixels[4 * row + i] = apply_op(op, pixels[4 * row + i], site, Colour);
    }
  }
}

/// Each branch here is the same for all threads, and spares every sample a choice of its own.
__device__ __forceinline__ void execute(const Program& program, const Instruction& instruction,
                                        const Place& place, Pixels& pixels) {
  const auto in_colour = [&](const auto& op) {
    apply<true>(op, program, instruction, place, pixels);
  };
  visit_op(instruction.op, [&]<class Op>(const Op& op) {
    if (PerSample<Op> && !instruction.output.colour)
      return apply<false>(op, program, instruction, place, pixels);
    if constexpr (std::is_same_v<Op, Curves>) {
      if (op.count <= 4) return in_colour(ShortCurve<4>{op});
      if (op.count <= 8) return in_colour(ShortCurve<8>{op});
    } else if constexpr (std::is_same_v<Op, Mix<true>>) {
      if (!op.on_integers) return in_colour(Op{op.strength, op.mask_full, false});
    } else if constexpr (std::is_same_v<Op, ChangeDepth>) {
      if (!instruction.output.alpha) {
        op.divisor == 1 ? in_colour(Op{op.factor, op.to, 1}) : in_colour(op);
#pragma unroll
        for (Pixel& pixel : pixels) pixel.a = instruction.output.full();
        return;
      }
    }
    in_colour(op);
  });
}

__device__ __forceinline__ void round_to(Format format, Pixels& pixels) {
  if (format.depth == Depth::f32) return;
  const float full = format.full();
  if (!format.colour) {
#pragma unroll
    for (Pixel& pixel : pixels) pixel = pixel.with_gray(round_sample(pixel.r, full));
    return;
  }
#pragma unroll
  for (Pixel& pixel : pixels) pixel = pixel.map([=](float v) { return round_sample(v, full); });
}

__device__ __forceinline__ void run_instruction(const Program& program, int i, const Place& place,
                                                Pixels& pixels) {
  const Format format = program.code[i].output;
  const int from = program.code[i].wiring.load;
  const void* table = program.tables[i];
  if (program.loads_through_table[i])
    return load_through(table, program.inputs[from], place, pixels);
  if (from != Wiring::none) fetch<thread_rows>(program, from, place, 0, pixels);
  if (table == nullptr) {
    execute(program, program.code[i], place, pixels);
    // Storing rounds the last.
    if (i + 1 < program.count) round_to(format, pixels);
  } else if (format.depth == Depth::u8) {
    look_up<std::uint8_t, std::uint8_t>(table, format.colour, pixels);
  } else if (format.depth == Depth::u16) {
    look_up<std::uint16_t, std::uint16_t>(table, format.colour, pixels);
  } else if (program.table_depths[i] == Depth::u8) {
    look_up<std::uint8_t, float>(table, format.colour, pixels);
  } else {
    look_up<std::uint16_t, float>(table, format.colour, pixels);
  }
}

/// Whether all of the warp's pixels lie in the region.
__device__ __forceinline__ bool is_whole_warp(Rect region, const Place& place) {
  const int left = place.x - 4 * (threadIdx.x % row_threads);
  const int top = place.y[0] - threadIdx.x / row_threads % row_step;
  return left >= region.x && left + 4 * row_threads <= region.right() &&
         top + row_step * thread_rows <= region.bottom();
}

/// A texture's memory takes 16 bytes from each thread at a time, and is three times as slow unless
/// neighbouring threads give it neighbouring bytes. A quad of deep colour is longer than that, so
/// the 16 threads of a row trade their pieces.
template <class T>
__device__ __forceinline__ void write_in_turns(const Program& program, const Target& output, int x,
                                               int y, const Packed<T, 4>& quad) {
  constexpr int pieces = sizeof(quad) / sizeof(uint4);
  const int lane = threadIdx.x % row_threads;
  uint4* row = reinterpret_cast<uint4*>(shared_memory() + program.slots * slot_bytes) +
               (threadIdx.x - lane) * pieces;
  __syncwarp();
  store_vector(row + lane * pieces, quad);
  __syncwarp();
#pragma unroll
  for (int turn = 0; turn < pieces; ++turn) {
    const int i = turn * row_threads + lane;
    surf2Dwrite(row[i], output.surface, (x - 4 * lane) * sizeof(T) + i * sizeof(uint4), y);
  }
}

/// With more blocks resident, the operations that read three images spill.
__global__ void __launch_bounds__(program_threads, resident_blocks(5))
    program_kernel(const __grid_constant__ Program program, const __grid_constant__ Target output,
                   const Tiling tiling) {
  const Rect tile = tiling.tile();
  const Rect region = output.region();
  const int top = tile.y + top_row_of_thread(thread_rows);
  Place place{tile.x + 4 * run_of_thread(), {top, min(top + row_step, region.bottom() - 1)}};
  if (place.x >= region.right() || top >= region.bottom()) return;

  Pixels pixels;
  __builtin_assume(program.count > 0);
  for (int i = 0; i < program.count; ++i) {
    // Or the compiler would keep what every operation makes of the place in registers throughout.
    asm volatile("" : "+r"(place.x), "+r"(place.y[0]), "+r"(place.y[1]));
    run_instruction(program, i, place, pixels);
    if (program.code[i].wiring.keep != Wiring::none) keep(program.code[i].wiring.keep, pixels);
  }
  by_format(output.rows, [&]<class T>(T) {
#pragma unroll
    for (int row = 0; row < thread_rows; ++row) {
      const auto quad = Packed<T, 4>::of([&](int i) { return pixels[4 * row + i]; }, true);
      if constexpr (sizeof(T) > 4) {
        if (output.kind == Target::Kind::surface && is_whole_warp(output.region(), place)) {
          write_in_turns(program, output, place.x, place.y[0] + row_step * row, quad);
          continue;
        }
      }
      write(output, place.x, place.y[0] + row_step * row, quad);
    }
  });
}

constexpr int deep_entries = 65536;

__global__ void tabulate_kernel(const __grid_constant__ Program run, void* table) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float entry =
      table_entry(run.code, run.count, static_cast<float>(i % deep_entries), i / deep_entries);
  if (run.code[run.count - 1].output.depth == Depth::f32) {
    static_cast<float*>(table)[i] = entry;
  } else {
    static_cast<std::uint16_t*>(table)[i] = static_cast<std::uint16_t>(entry);
  }
}

void append(Program& program, const PassJob& work, const Segment& segment, ConstantRing& ring) {
  for (std::size_t index = segment.first; index < segment.first + segment.count; ++index) {
    const Stage& stage = work.pass.stages[index];
    Instruction& instruction = program.code[program.count++] = work.instruction(index);
    if (!stage.constants) continue;
    instruction.constants = ring.place(concat(stage.key), std::span(*stage.constants));
  }
}

/// 8-bit tables are built by the host, in microseconds, and so equal `reference` exactly. A 16-bit
/// one would take it milliseconds, so a kernel builds that.
const void* place_table(const PassJob& work, const Segment& segment, const KernelJob& job) {
  const Format format = work.pass.stages[segment.first].input.format;
  const std::string key = work.pass.table_key(segment);
  const Depth output = work.pass.last_of(segment).output.format.depth;
  const std::size_t entries = format.depth == Depth::u8 ? byte_table_size : 3 * deep_entries;
  return job.ring.find_or_fill(key, entries * sample_bytes(output), [&](std::byte* to) {
    if (format.depth == Depth::u8) {
      return with_sample_type(output, [&]<class Sample>() {
        const std::vector<Sample> table = tabulate<Sample>(work.pass, segment, 3);
        job.ring.send(to, std::as_bytes(std::span(table)));
      });
    }
    Program run;
    append(run, work, segment, job.ring);
    launch(tabulate_kernel, {3 * deep_entries / block_threads}, job.stream, run,
           static_cast<void*>(to));
  });
}

/// A 16-bit table is too large to gather from cheaply, so a short run is computed instead, with the
/// very code that would have built its table.
bool table_pays(const Pass& pass, const Segment& segment, const Pool& pool) {
  constexpr double deep_look_up_cost = 300;
  constexpr std::size_t roomy = 16 * megabyte;
  if (!segment.table) return false;
  const Stage& first = pass.stages[segment.first];
  // A change of depth alone is one instruction either way.
  if (segment.count == 1 && first.output.format.depth == Depth::f32) return false;
  return first.input.format.depth == Depth::u8 || pass.stages.size() > max_instructions ||
         (pass.cost(segment) > deep_look_up_cost && pool.limit() >= roomy);
}

/// Whether each result depends on just one of the 256 levels of a gray input.
bool is_gray_table(const Pass& pass) {
  const auto is_per_sample = [](const Stage& stage) {
    const Format format = stage.output.format;
    return format.channels() == 1 && stage.inputs.size() == 1 &&
           (stage.can_be_tabulated() ||
            std::holds_alternative<ChangeDepth>(stage.instruction().op));
  };
  return pass.input().format.depth == Depth::u8 && pass.input().format.channels() == 1 &&
         std::ranges::all_of(pass.stages, is_per_sample);
}

}  // namespace

void launch_program(const PassJob& work, const KernelJob& job) {
  const Pass& pass = work.pass;
  if (is_gray_table(pass))
    return launch_gray_table(place_table(work, {0, pass.stages.size(), true}, job), job);
  Program program;
  double cost = 0;
  for (const Segment& segment : pass.segments) {
    if (table_pays(pass, segment, job.pool)) {
      program.tables[program.count] = place_table(work, segment, job);
      program.table_depths[program.count] = pass.stages[segment.first].input.format.depth;
      Instruction& table = program.code[program.count++];
      table.output = pass.last_of(segment).output.format;
      table.wiring.load = pass.stages[segment.first].wiring.load;
      table.wiring.keep = pass.last_of(segment).wiring.keep;
      const Format read = pass.stages[segment.first].input.format;
      program.loads_through_table[program.count - 1] =
          table.wiring.load != Wiring::none && table.wiring.load < max_inputs &&
          read.depth == Depth::u8 && read.colour && !read.alpha && table.output.depth == Depth::f32;
    } else {
      append(program, work, segment, job.ring);
      cost += pass.cost(segment);
    }
  }
  for (const Instruction& instruction : std::span(program.code, program.count)) {
    const Wiring& wiring = instruction.wiring;
    program.slots = std::max(program.slots, wiring.keep + 1 - max_inputs);
    for (const int place : {wiring.load, wiring.others[0], wiring.others[1]}) {
      if (place != Wiring::none && place < max_inputs) program.inputs[place] = work.input_at(place);
    }
  }
  job.in_bands(cost, 0, [&](const Target& band) {
    if (launch_byte_program(program, band, job.stream) ||
        launch_colour_program(program, band, job.stream))
      return;
    const Tiling tiling(band.region(), program_tile);
    const int texel_bytes = band.kind == Target::Kind::surface ? band.rows.pixel_bytes() : 0;
    const std::size_t to_trade = texel_bytes > 4 ? 4 * texel_bytes * program_threads : 0;
    launch(program_kernel, {tiling.count, program_threads, program.slots * slot_bytes + to_trade},
           job.stream, program, band, tiling);
  });
}

}  // namespace warplight
