#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/plan/backend.h"

// All that the rest of Warplight knows of CUDA. A build without the toolkit has it too.
namespace warplight {

/// Ordinary memory is staged in pieces of up to this. A strip that is one piece each way overlaps
/// best, and smaller pieces spend their time in the driver.
constexpr std::size_t staged_bytes = 2 * megabyte;

struct CudaStatus {
  std::string problem;  ///< Why `cuda` cannot run. Empty when it can.
  std::string cure;
  std::string device;  ///< The card's name.
  std::string driver;  ///< The newest CUDA version that the driver supports.
  int capability = 0;  ///< 90 for sm_90.
  std::size_t memory_bytes = 0;
  std::size_t cache_bytes = 0;

  [[nodiscard]] bool usable() const { return problem.empty(); }
};

/// The toolkit and architectures that the kernels were compiled with. Empty if they were not.
std::string cuda_build();

/// Asks the driver, without creating a context.
CudaStatus cuda_status(int device = 0);

/// How many instructions on floats the card can start in a millisecond. It asks the driver as
/// `cuda_status` does, and gives 0 where that has a problem.
double cuda_instructions_per_ms(int device);

/// From now on `tell` is given each device that has its first fatal error, before that error is
/// thrown and on the thread that met it. It must not call anything here. It replaces the last one.
void on_fatal_cuda_error(const std::function<void(int device)>& tell);

/// What this process has spent on starting the driver and on making contexts.
double cuda_startup_ms();

/// 0 without a driver that works. A card that is too old to use still counts.
int cuda_device_count();

/// Lets any GPU copy this memory directly, for as long as the result is kept. It is slow, so it
/// pays only for memory that is reused. Null if the system refuses, as it may long before memory
/// runs out.
[[nodiscard]] std::shared_ptr<void> pin_in_place(std::byte* memory, std::size_t bytes);

bool is_pinned(const Rows& rows);

/// An Error with Fault::backend if the device cannot be used.
std::unique_ptr<Backend> make_cuda_backend(int device = 0);

}  // namespace warplight
