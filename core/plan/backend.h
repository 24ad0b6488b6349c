#pragma once

#include <array>
#include <string_view>

#include "core/image/image.h"
#include "core/image/pool.h"
#include "core/plan/target.h"
#include "core/plan/timeline.h"

namespace warplight {

class JpegCodec;
struct Pass;
struct PassJob;

enum class BackendKind { reference, cpu, cuda };

constexpr std::array<std::string_view, 3> backend_names = {"reference", "cpu", "cuda"};

constexpr std::string_view name_of(BackendKind kind) {
  return backend_names.at(static_cast<std::size_t>(kind));
}

/// Runs passes. An instance serves one thread at a time and shares nothing with any other.
/// Work may be queued: only `finish` says that it is done.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual BackendKind kind() const = 0;

  /// Makes the calling thread the one that it serves, and lets it stage copies on `threads`.
  virtual void enter(int /*threads*/) {}
  /// Timing a device takes more calls to its driver than a strip's own work does. Without it, the
  /// device's spans have no times, and `advance` can leave work in flight. It starts switched on.
  virtual void set_timed(bool /*timed*/) {}
  /// How many backends like this one it takes to keep a device busy between these host rows.
  [[nodiscard]] virtual int lanes_wanted(const Rows& /*from*/, const Rows& /*to*/) const {
    return 1;
  }

  /// What the device could still give.
  [[nodiscard]] virtual std::size_t free_bytes() const { return no_limit; }
  /// The most of it that this backend may hold. Past that, its calls throw OutOfMemory.
  virtual void set_limit(std::size_t /*bytes*/) {}
  /// What a window of an image takes of that.
  [[nodiscard]] virtual std::size_t image_bytes(const Shape& /*shape*/, Rect /*window*/) const {
    return 0;
  }
  /// What a pass takes for a region besides its images. It leaves out scratch that adapts to the
  /// room.
  [[nodiscard]] virtual std::size_t working_bytes(const Pass& /*pass*/, Rect /*region*/) const {
    return 0;
  }

  /// Pooled memory for a window of an image, in the backend's own layout.
  virtual OwnedRows allocate(const Shape& shape, Rect window) = 0;
  /// The host image that this backend transfers fastest: pinned, on `cuda`.
  virtual Image allocate_host(const Shape& shape) { return Image(shape); }
  /// Fills the pool with room for so many images like `shape`, and for any filter's scratch.
  virtual void reserve(const Shape& shape, std::size_t images) = 0;
  /// Frees the pool's idle memory.
  virtual void trim() = 0;

  /// Makes a window of a host image readable by passes. RGB stays packed.
  virtual OwnedRows upload(const Image& image, Rect window) = 0;
  /// An uploaded plane in the layout that every pass reads without converting.
  virtual OwnedRows unpack(const OwnedRows& owned) { return owned; }
  virtual void run(const PassJob& job) = 0;
  /// Null unless it can decode and encode JPEG in its own memory.
  [[nodiscard]] virtual JpegCodec* jpeg_codec() { return nullptr; }

  /// Pushes whatever earlier work left in the device's cache out of it.
  virtual void evict_cache() {}
  /// Waits for all work, and returns the spans since the last call.
  virtual Timeline finish() = 0;
  /// The same, but it need wait only for the work before its own last call.
  virtual Timeline advance() { return finish(); }
  /// The same, but on a stream that the caller has lent, and orders its own work by, it need not
  /// wait at all.
  virtual Timeline hand_over() { return finish(); }

  [[nodiscard]] Target target_for(const OwnedRows& owned) const {
    if (kind() != BackendKind::cuda) return Target::host(owned.rows);
    return {.kind = Target::Kind::device_rows, .rows = owned.rows, .padded = true};
  }
};

}  // namespace warplight
