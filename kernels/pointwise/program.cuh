#pragma once

#include "core/plan/instruction.h"
#include "core/plan/plan.h"
#include "kernels/runtime/launch.cuh"

namespace warplight {

/// An 8-bit table for each of three colours.
constexpr int byte_table_size = 3 * 256;

/// A per-pixel pass as its kernel's argument.
struct Program {
  int count = 0;
  int slots = 0;
  Rows inputs[max_inputs];  ///< One that is only a table has no data here.
  Instruction code[max_instructions];
  /// Where one is set, it stands for its instruction: a table for each colour, in device memory.
  const void* tables[max_instructions] = {};
  Depth table_depths[max_instructions] = {};  ///< Of the integers that each is looked up from.
  bool loads_through_table[max_instructions] = {};
  int mixed_table = -1;  ///< The instruction of an 8-bit program that is both a table and a mix.
};

static_assert(sizeof(Program) + sizeof(Target) + sizeof(Tiling) <= 4096,
              "the room for a kernel's arguments");

/// A block's tile is 32 runs of pixels wide. A texture's memory comes in sectors that span two
/// rows, and is written fastest in whole sectors. So a warp takes 16 runs from each of two
/// neighbouring rows, two warps side by side cover the tile's width, and a thread's own rows are
/// every second one.
constexpr int row_step = 2;
constexpr int row_threads = warp_threads / row_step;

__device__ __forceinline__ int run_of_thread() {
  return threadIdx.x % 16 + threadIdx.x / 32 % 2 * 16;
}
__device__ __forceinline__ int top_row_of_thread(int thread_rows) {
  return threadIdx.x / 16 % 2 + threadIdx.x / 64 * row_step * thread_rows;
}

/// False for a program that meets other depths than 8 bits, or that has an instruction
/// `NotForBytes`.
bool launch_byte_program(const Program& program, const Target& output, cudaStream_t stream);
/// False for any program but one cheap operation on floats, between opaque 8-bit colours.
bool launch_colour_program(const Program& program, const Target& output, cudaStream_t stream);

}  // namespace warplight
