#pragma once

#include "kernels/kernel_job.h"

namespace warplight {

/// An 8-bit table for each of three colours.
constexpr int byte_table_size = 3 * 256;

/// An 8-bit pass of the form table, operation, table. The tables are on the device, or null.
struct BytePass {
  const std::uint8_t* head = nullptr;
  Instruction middle;
  const std::uint8_t* tail = nullptr;
};

/// False if the images' layouts have no such kernel, and the interpreter must run the pass.
bool launch_byte_pass(const BytePass& pass, const KernelJob& job);

}  // namespace warplight
