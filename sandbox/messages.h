#pragma once

#include <tuple>

#include "core/code/kernel_call.h"
#include "core/code/pixel_call.h"

// What Warplight asks of its child process. A request is its `Request` and then its values. The
// child answers with any number of `Reply::started` and `Reply::ended`, and then one other.
namespace warplight {

enum class Request : std::uint8_t {
  pixel_function,  ///< A `PixelTrial`. The answer is how far the code reached, as an int.
  kernel           ///< A `KernelTrial`. The answer is an `Observation`.
};

enum class Reply : std::uint8_t {
  started,  ///< The user's code is running, and the time limit with it.
  ended,
  answer,
  refusal,  ///< A message follows. The launch was not possible.
  failure   ///< A message follows, and the child ends.
};

struct PixelTrial {
  std::string library;
  PixelSetting setting;
};

struct KernelTrial {
  enum class Method : std::uint8_t {
    full,
    coverage,  ///< On an input of zeros. It finds only where the kernel does and does not write.
    unguarded  ///< One run on buffers of their exact sizes, for a sanitizer to watch.
  };

  int device = 0;
  KernelBinary binary = {};
  KernelCall call = {};  ///< Without its binary.
  Method method = Method::full;
  std::size_t guard_bytes = 0;
  std::string input = {};  ///< In its layout.
};

/// What can be wrong with a pixel, as bits.
enum PixelFault : std::uint8_t {
  unwritten = 1,
  alpha_unwritten = 2,  ///< Its colours were written.
  unsteady = 4,         ///< Two runs from the same memory gave it different values.
  reads_outside = 8,    ///< It depends on what lies round the input.
  reads_output = 16,    ///< It depends on what the output held before.
  wrong_value = 32      ///< It is not what `like` gives. Only Warplight itself can tell.
};

/// Writes into one guard band.
struct StrayWrites {
  std::size_t bytes = 0;
  std::size_t reach = 0;  ///< How far from the buffer the farthest lies.
};

struct Observation {
  std::string output;  ///< In its layout.
  std::string faults;  ///< Those of each pixel. It is empty if none has any.
  StrayWrites before;
  StrayWrites after;
  bool changes_input = false;  ///< Or what lies round it.
};

inline auto fields_of(PixelTrial& trial) { return std::tie(trial.library, trial.setting); }
inline auto fields_of(KernelArgument& argument) { return std::tie(argument.kind, argument.bytes); }
inline auto fields_of(KernelTrial& trial) {
  KernelBinary& binary = trial.binary;
  KernelCall& call = trial.call;
  return std::tie(trial.device, binary.digest, binary.cubin, binary.symbol, binary.registers,
                  binary.shared_bytes, call.grid, call.block, call.shared_bytes, call.arguments,
                  call.buffers, trial.method, trial.guard_bytes, trial.input);
}
inline auto fields_of(Observation& seen) {
  return std::tie(seen.output, seen.faults, seen.before, seen.after, seen.changes_input);
}

}  // namespace warplight
