#pragma once

#include <array>
#include <functional>
#include <span>
#include <thread>
#include <vector>

#include "kernels/runtime/device.h"
#include "kernels/runtime/handles.h"

namespace warplight {

/// Moves packed rows over the bus. Pinned rows, and small images, go directly. Ordinary memory is
/// staged through a small pinned ring, because pinning a whole image costs more than uploading it.
/// One thread copies at a tenth of the bus's rate or less, so several stage at once, each with two
/// slots of its own.
class Transfers {
 public:
  explicit Transfers(cudaStream_t stream, Pool::Allocate pin = allocate_pinned_memory)
      : stream_(stream), pin_(std::move(pin)) {}

  /// How many may stage one copy. The default is all cores.
  void set_threads(int threads) { threads_ = threads; }

  /// Copies the window of `device`. Pinned rows must stay unchanged until the stream has passed.
  void upload(const Rows& host, const Rows& device);
  /// Starts to copy the window of `host`. It is there once it has landed and the stream has passed.
  void download(const Rows& device, const Rows& host);
  /// Plain bytes, fewer than 2^31, go the same ways.
  void upload(std::span<const std::byte> host, std::byte* device);
  /// Ends a strip, and waits until the strip before it is complete. So the host stages one strip
  /// while another is on the bus.
  void advance();
  /// Lands every download.
  void land_all();

 private:
  struct Slot {
    /// Waits for the last copy that used it, and takes what came down to its place.
    void land();

    std::byte* memory = nullptr;
    Event passed;
    bool busy = false;
    Rows arriving = {};  ///< In the slot, if `destination` has data.
    Rows destination = {};
    std::uint64_t strip = 0;
  };

  /// A part of a window, laid out in the slot that it goes through.
  struct Piece {
    Rows rows;
    Slot* slot;
  };
  using Pieces = std::vector<Piece>;

  /// More gain nothing, since they all feed one stream.
  static constexpr int most_threads = 8;

  /// Grows the ring to two slots for each of `threads`.
  void reserve(std::size_t threads);
  /// Shares out the window of `rows` among threads, and runs `stage` on each one's pieces. A thread
  /// alone begins `skip` slots after the one that was used last.
  void in_pieces(const Rows& rows, std::size_t skip,
                 const std::function<void(const Pieces&)>& stage);
  void copy(const Rows& from, const Rows& to, cudaMemcpyKind kind) const;
  void record(Slot& slot) const;
  /// After a failure their destinations may be freed.
  void forget_downloads();

  cudaStream_t stream_;
  Pool::Allocate pin_;
  int threads_ = static_cast<int>(std::thread::hardware_concurrency());
  Buffer ring_;
  std::vector<Slot> slots_;
  std::size_t last_slot_ = 0;
  std::uint64_t strip_ = 0;
  /// The ends of this strip and the last.
  std::array<Event, 2> ends_ = {make_event(cudaEventDisableTiming),
                                make_event(cudaEventDisableTiming)};
};

}  // namespace warplight
