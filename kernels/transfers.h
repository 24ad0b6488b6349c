#pragma once

#include <functional>
#include <vector>

#include "kernels/handles.h"

namespace warplight {

/// Moves packed rows over the bus. Pinned rows go directly. Ordinary memory is staged through a
/// small pinned ring, because pinning a whole image costs more than uploading it. One thread copies
/// at a tenth of the bus's rate or less, so several stage at once, each with two slots of its own.
class Transfers {
 public:
  explicit Transfers(cudaStream_t stream);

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

  static constexpr std::size_t slot_bytes = std::size_t{1} << 20;
  static constexpr std::size_t most_lanes = 8;

  /// Shares out the window of `rows` among the lanes, and runs `stage` on each lane's pieces.
  void in_lanes(const Rows& rows, const std::function<void(const Pieces&)>& stage) const;
  void copy(const Rows& from, const Rows& to, cudaMemcpyKind kind) const;

  cudaStream_t stream_;
  std::size_t lanes_;
  Buffer ring_;
  std::vector<Slot> slots_;
};

}  // namespace warplight
