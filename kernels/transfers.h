#pragma once

#include <array>
#include <functional>

#include "kernels/handles.h"

namespace warplight {

/// Moves packed rows over the bus. Pinned rows go directly. Ordinary memory is staged through a
/// small pinned ring, one piece being copied by the host while another is on the bus, because
/// pinning a whole image costs more than uploading it.
class Transfers {
 public:
  Transfers(cudaStream_t stream, const std::function<Buffer(std::size_t)>& allocate_pinned);

  /// Copies the window of `device`. Pinned rows must stay unchanged until the stream has passed.
  void upload(const Rows& host, const Rows& device);
  /// Copies the window of `host`, and returns when it is there.
  void download(const Rows& device, const Rows& host);

 private:
  struct Slot {
    std::byte* memory = nullptr;
    Event passed;  ///< The last copy that used it.
  };

  static constexpr std::size_t slot_bytes = std::size_t{2} << 20;
  static constexpr std::size_t slot_count = 3;

  /// The pieces of a window of `rows`, in order, each laid out in the slot that it goes through.
  [[nodiscard]] std::vector<Rows> pieces_of(const Rows& rows) const;
  void copy(const Rows& from, const Rows& to, cudaMemcpyKind kind) const;
  void mark_slot(std::size_t piece) const;
  void wait_for_slot(std::size_t piece) const;

  cudaStream_t stream_;
  Buffer ring_;
  std::array<Slot, slot_count> slots_;
};

}  // namespace warplight
