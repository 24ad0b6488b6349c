#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/code/buffer_layout.h"

namespace warplight {

/// The card that code is compiled for, and checked on.
struct Gpu {
  int device = 0;
  int capability = 0;  ///< 90 for sm_90.
};

/// One compiled `__global__` function, and what its compiler said of it.
struct KernelBinary {
  std::string digest;  ///< Of all that it was made from.
  std::string cubin;
  std::string symbol;
  int registers = 0;
  int spilled_bytes = 0;
  int stack_bytes = 0;
  int shared_bytes = 0;          ///< Its static shared memory.
  bool uses_block_rows = false;  ///< It reads `blockIdx.y`.
  bool uses_doubles = false;
  bool moves_single_bytes = false;  ///< To or from global memory.
};

struct KernelArgument {
  enum class Kind : std::uint8_t {
    value,  ///< `bytes` are the argument itself.
    array,  ///< It points to a copy of `bytes` on the device.
    input,
    output
  };

  Kind kind = Kind::value;
  std::string bytes = {};
};

/// What a kernel of the user's reads and writes.
struct KernelBuffers {
  BufferLayout input;
  BufferLayout output;
  bool in_place = false;  ///< The output starts as a copy of the input.
};

using Extent = std::array<unsigned, 3>;

/// All that one launch needs.
struct KernelCall {
  std::shared_ptr<const KernelBinary> binary;
  Extent grid = {1, 1, 1};
  Extent block = {1, 1, 1};
  unsigned shared_bytes = 0;
  std::vector<KernelArgument> arguments = {};
  /// Without them, its arguments point to the pass's own images.
  std::optional<KernelBuffers> buffers = {};

  [[nodiscard]] unsigned block_threads() const { return block[0] * block[1] * block[2]; }
};

}  // namespace warplight
