#pragma once

#include "core/pass_job.h"
#include "core/pool.h"
#include "core/timeline.h"
#include "kernels/constant_ring.h"

namespace warplight {

/// Device rows begin at a column that is a multiple of this, and are padded to one. A vector access
/// at such a column is aligned for every format, and may run past the window's right edge.
constexpr int column_alignment = 16;

/// The layout of a window in device memory, and the bytes from the block's start to its first
/// pixel.
struct DeviceLayout {
  Rows rows;
  std::size_t lead = 0;

  DeviceLayout(const Shape& shape, Rect window, int channels)
      : rows{.window = window, .shape = shape, .channels = channels} {
    constexpr std::size_t pitch_alignment = 128;
    const int skipped = window.x & (column_alignment - 1);
    const std::size_t columns = round_up(skipped + window.width, column_alignment);
    lead = static_cast<std::size_t>(skipped) * rows.pixel_bytes();
    rows.pitch =
        static_cast<std::ptrdiff_t>(round_up(columns * rows.pixel_bytes(), pitch_alignment));
  }

  [[nodiscard]] std::size_t bytes() const { return rows.pitch * std::size_t(rows.window.height); }
  [[nodiscard]] Plane in(Buffer buffer) const {
    Plane plane{rows, std::move(buffer)};
    plane.rows.data = plane.buffer.get() + lead;
    return plane;
  }
};

struct DeviceLimits {
  int multiprocessors = 0;
  std::size_t shared_bytes = 0;  ///< The most that one block may have.
};

/// Filters that need an intermediate image work in bands that keep it about this small.
constexpr std::size_t scratch_bytes = std::size_t{512} << 20;

/// A pass as the code that launches its kernels sees it. All its rows are on the device.
struct KernelJob : PassJob {
  cudaStream_t stream;
  DeviceLimits limits;
  ConstantRing& ring;
  Pool& pool;
  std::vector<Finding>& findings;

  /// The device's copy of a stage's constants, or null if it has none.
  [[nodiscard]] const float* constants(std::size_t stage = 0) const {
    const Stage& owner = pass.stages[stage];
    if (!owner.constants) return nullptr;
    const std::string key = concat(to_text(owner.input), " ", owner.key);
    return ring.place(key, std::span<const float>(*owner.constants));
  }

  /// Calls `launch(band)` on bands of the region that are short enough for a desktop's watchdog,
  /// and for `scratch_per_pixel` bytes to fit the scratch. The job can be stopped between bands.
  template <class Launch>
  void in_bands(double arithmetic_per_pixel, std::size_t scratch_per_pixel, Launch launch) const {
    // About 10 ms of one multiprocessor, and a tenth of a second on the slowest card.
    constexpr double arithmetic_per_multiprocessor = 1e9;
    const auto pixels = static_cast<double>(output.region().size().area());
    const double for_time =
        pixels * arithmetic_per_pixel / (arithmetic_per_multiprocessor * limits.multiprocessors);
    const double for_room = pixels * static_cast<double>(scratch_per_pixel) / scratch_bytes;
    const auto count = static_cast<std::int64_t>(std::ceil(std::max(for_time, for_room)));
    for (const Rect band : strips_of(output.region(), count)) {
      throw_if_stopped(stop);
      launch(output.part(band));
      if (for_time > 1) check(cudaStreamSynchronize(stream), "running kernels");
    }
  }
};

// Each is defined beside its kernels. Filters are bound by overload.
/// An Error if the kernels were compiled for cards that the current device is not among.
void check_kernels_load();
void launch_program(const KernelJob& job);
void launch_unpack(const Rows& packed, const Rows& padded, cudaStream_t stream);
void launch_eviction(const std::byte* memory, std::size_t bytes, cudaStream_t stream);
void launch_filter(const Smoothing& filter, const KernelJob& job);
void launch_filter(const Box& filter, const KernelJob& job);
void launch_filter(const Median& filter, const KernelJob& job);
void launch_filter(const Bilateral& filter, const KernelJob& job);
void launch_filter(const Derivative& filter, const KernelJob& job);
void launch_filter(const AutoLevels& filter, const KernelJob& job);
void launch_filter(const HistogramMap& filter, const KernelJob& job);
void launch_filter(const Canny& filter, const KernelJob& job);
void launch_filter(const Rotate& filter, const KernelJob& job);
void launch_rectangle(const Morphology& filter, const KernelJob& job);
void launch_filter(const Convolve& filter, const KernelJob& job);
void launch_filter(const Morphology& filter, const KernelJob& job);
void launch_filter(const Resize& filter, const KernelJob& job);
void launch_filter(const Remap& filter, const KernelJob& job);

}  // namespace warplight
