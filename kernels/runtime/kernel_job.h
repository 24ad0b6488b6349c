#pragma once

#include <stop_token>

#include "core/image/pool.h"
#include "core/plan/target.h"
#include "core/plan/timeline.h"
#include "kernels/runtime/constant_ring.h"

namespace warplight {

/// Device rows begin at a column that is a multiple of this, and are padded to one. A vector access
/// at such a column is aligned for every format, and may run past the window's right edge.
constexpr int column_alignment = 16;

/// The layout of a window in device memory, and the bytes from the block's start to its first
/// pixel.
struct DeviceLayout {
  Rows rows;
  std::size_t lead = 0;

  DeviceLayout(const Shape& shape, Rect window, int channels, std::size_t pitch_alignment = 128)
      : rows{.window = window, .shape = shape, .channels = channels} {
    const int skipped = window.x & (column_alignment - 1);
    const std::size_t columns = round_up(skipped + window.width, column_alignment);
    lead = static_cast<std::size_t>(skipped) * rows.pixel_bytes();
    rows.pitch =
        static_cast<std::ptrdiff_t>(round_up(columns * rows.pixel_bytes(), pitch_alignment));
  }

  [[nodiscard]] std::size_t bytes() const { return rows.pitch * std::size_t(rows.window.height); }
  [[nodiscard]] OwnedRows in(Buffer buffer) const {
    OwnedRows owned{rows, std::move(buffer)};
    owned.rows.data = owned.buffer.get() + lead;
    return owned;
  }
};

struct DeviceLimits {
  int multiprocessors = 0;
  std::size_t shared_bytes = 0;  ///< The most that one block may have.
};

/// Filters that need an intermediate image work in bands that keep it about this small.
constexpr std::size_t scratch_bytes = std::size_t{512} << 20;

/// A pass on a region, as the code that launches its kernels sees it. It knows nothing of plans, so
/// a kernel's file compiles only its own operation.
struct KernelJob {
  Rows input;  ///< On the device, in a DeviceLayout.
  Target output;
  std::stop_token stop;
  cudaStream_t stream;
  DeviceLimits limits;
  ConstantRing& ring;
  Pool& pool;
  std::vector<Finding>& findings;
  // Of the pass's first stage:
  int step;
  std::string key;
  double cost;

  /// The device's copy of a filter's own numbers.
  template <class Element>
  [[nodiscard]] const Element* place(const Element* values, std::size_t count) const {
    return ring.place(key, std::span(values, count));
  }

  /// The pixels of the image that a filter reads for `region`.
  template <class Kind>
  [[nodiscard]] Rect read_by(const Kind& filter, Rect region) const {
    return filter.needs(region).clamped(input.shape.bounds());
  }

  /// Calls `launch(band)` on bands of the region that are short enough for a desktop's watchdog,
  /// and for `scratch_per_pixel` bytes to fit the scratch. The job can be stopped between bands.
  template <class Launch>
  void in_bands(double cost_per_pixel, std::size_t scratch_per_pixel, Launch launch) const {
    // About 10 ms of one multiprocessor, and a tenth of a second on the slowest card.
    constexpr double cost_per_multiprocessor = 1e9;
    const auto pixels = static_cast<double>(output.region().size().area());
    const double for_time =
        pixels * cost_per_pixel / (cost_per_multiprocessor * limits.multiprocessors);
    // Half of the room is left for the bands' halos.
    const double for_room =
        scratch_per_pixel == 0
            ? 0
            : pixels * static_cast<double>(scratch_per_pixel) /
                  static_cast<double>(std::clamp<std::size_t>(pool.room() / 2, 1, scratch_bytes));
    const auto count = static_cast<std::int64_t>(std::ceil(std::max(for_time, for_room)));
    for (const Rect band : strips_of(output.region(), count)) {
      throw_if_stopped(stop);
      launch(output.part(band));
      if (for_time > 1) check(cudaStreamSynchronize(stream), "running kernels");
    }
  }
  template <class Launch>
  void in_bands(Launch launch) const {
    in_bands(cost, 0, launch);
  }
};

}  // namespace warplight
