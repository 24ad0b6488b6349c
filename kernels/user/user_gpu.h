#pragma once

#include <filesystem>

#include "core/code/kernel_call.h"
#include "core/plan/backend.h"

// What the user's code needs of CUDA, other than a backend. A build without the toolkit has it too.
namespace warplight {

/// The path of one of the toolkit's programs, such as nvcc, or else its name for the PATH to find.
std::filesystem::path toolkit_program(std::string_view name);

struct DeviceCode {
  std::string log;  ///< The compiler's messages, and then what ptxas says of each function.
  std::string ptx = {};
  std::string cubin = {};  ///< Empty if it did not compile.
};

/// It needs no GPU. `entry`, if there is one, is compiled even if it is a template's instance.
DeviceCode compile_with_nvrtc(const std::string& source, const std::vector<std::string>& options,
                              const std::string& entry);

/// Plain memory and launches, each of which has ended when its call returns.
class RawDevice {
 public:
  virtual ~RawDevice() = default;

  virtual Buffer allocate(std::size_t bytes) = 0;
  virtual void fill(std::byte* memory, std::uint8_t value, std::size_t bytes) = 0;
  /// Either may be the host's.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  /// `pointers` has one for each argument that is no plain value.
  virtual void launch(const KernelCall& call, const std::vector<std::byte*>& pointers) = 0;
};

/// For a process that does not use the CUDA runtime.
std::unique_ptr<RawDevice> open_raw_device(int device);

/// How a launch fills a card.
struct Occupancy {
  enum class Limit { none, registers, shared_memory, block_size };

  double share = 0;  ///< Of the threads that a multiprocessor can hold.
  Limit limit = Limit::none;
  double waves = 0;  ///< How many times over the grid fills the card.
};

/// The calling thread must be serving a `cuda` backend on that device, as must the next two.
Occupancy occupancy_of(const KernelCall& call, int device);
/// What its memory's clock and width allow.
double peak_gigabytes_per_second(int device);
/// What the backend's events measure with nothing between them, which every span includes.
double empty_span_ms(Backend& backend);

}  // namespace warplight
