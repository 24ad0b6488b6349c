#pragma once

#include "engine/run/threads.h"
#include "kernels/runtime/handles.h"

// What the bus allows with no kernel and no Warplight: the floors that streaming is held against.
namespace warplight {

/// An upload and a download of pinned memory, on two streams at once.
class TwoCopies {
 public:
  explicit TwoCopies(std::size_t bytes);

  void operator()(const Rows& from, const Rows& to) const;

 private:
  Buffer arriving_;
  Buffer leaving_;
  Stream up_ = make_stream();
  Stream down_ = make_stream();
};

/// Takes ordinary memory to the device and back in 2 MB pieces. Each thread has a stream and two
/// pinned slots, and fills or empties one while the other is on the bus.
class BareRing {
 public:
  explicit BareRing(int threads);

  void operator()(const Rows& from, const Rows& to);

 private:
  static constexpr std::size_t piece_bytes = 2 * megabyte;

  struct Slot {
    Buffer pinned = allocate_pinned_memory(piece_bytes);
    Buffer device = allocate_device_memory(piece_bytes);
    Event back = make_event(cudaEventDisableTiming);
  };
  struct Lane {
    Stream stream = make_stream();
    std::array<Slot, 2> slots;
  };

  std::vector<Lane> lanes_;
  Threads threads_;
};

}  // namespace warplight
