#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "kernels/handles.h"

namespace warplight {

bool is_pinned(const Rows& rows);

/// Moves packed rows over the bus. Pinned rows go directly. Ordinary memory is staged through a
/// small pinned ring, because pinning a whole image costs more than uploading it. One thread copies
/// at a tenth of the bus's rate or less, so several stage at once, each with two slots of its own.
class Transfers {
 public:
  explicit Transfers(cudaStream_t stream) : stream_(stream) {}

  /// How many may stage one copy. The default is all cores.
  void set_threads(int threads) { threads_ = threads; }

  /// Copies the window of `device`. Pinned rows must stay unchanged until the stream has passed.
  void upload(const Rows& host, const Rows& device);
  /// Copies the window of `host`, and returns when it is there.
  void download(const Rows& device, const Rows& host);

 private:
  struct Slot {
    std::byte* memory = nullptr;
    Event passed;  ///< The last copy that used it.
  };

  /// A part of a window, laid out in the slot that it goes through.
  struct Piece {
    Rows rows;
    cudaEvent_t passed;
  };
  using Pieces = std::vector<Piece>;

  static constexpr std::size_t slot_bytes = megabyte;
  /// More gain nothing, since they all feed one stream.
  static constexpr int most_threads = 8;

  /// Grows the ring to two slots for each of `threads`.
  void reserve(std::size_t threads);
  /// Shares out the window of `rows` among threads, and runs `stage` on each one's pieces.
  void in_pieces(const Rows& rows, const std::function<void(const Pieces&)>& stage);
  void copy(const Rows& from, const Rows& to, cudaMemcpyKind kind) const;

  cudaStream_t stream_;
  int threads_ = static_cast<int>(std::thread::hardware_concurrency());
  Buffer ring_;
  std::vector<Slot> slots_;
};

}  // namespace warplight
