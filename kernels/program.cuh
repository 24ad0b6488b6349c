#pragma once

#include "core/instruction.h"
#include "core/plan.h"
#include "kernels/kernel_job.h"

namespace warplight {

/// An 8-bit table for each of three colours.
constexpr int byte_table_size = 3 * 256;

/// A per-pixel pass as its kernel's argument.
struct Program {
  int count = 0;
  Instruction code[max_instructions];
  /// Where one is set, it stands for its instruction: a table for each colour, in device memory.
  const void* tables[max_instructions] = {};
};

/// False for a program that leaves 8 bits, or that makes colour of gray.
bool launch_byte_program(const Program& program, const Rows& input, const Target& output,
                         cudaStream_t stream);

}  // namespace warplight
