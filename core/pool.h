#pragma once

#include <functional>
#include <map>
#include <memory>

#include "core/image.h"

namespace warplight {

/// Keeps buffers that their users have let go, so that repeating a job allocates nothing.
/// It belongs to one thread at a time. A buffer may outlive it.
class Pool {
 public:
  using Allocate = std::function<Buffer(std::size_t)>;

  explicit Pool(Allocate allocate) : allocate_(std::move(allocate)) {}

  /// The smallest idle buffer that is large enough, or a new one.
  Buffer acquire(std::size_t bytes);
  /// Frees every idle buffer.
  void trim();

 private:
  Allocate allocate_;
  /// By size. A buffer is idle when this is its only owner.
  std::multimap<std::size_t, Buffer> buffers_;
};

}  // namespace warplight
