#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>

#include "core/image/image.h"

namespace warplight {

constexpr std::size_t megabyte = std::size_t{1} << 20;
constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

/// Keeps buffers that their users have let go, so that repeating a job allocates nothing.
/// It belongs to one thread at a time. A buffer may outlive it.
class Pool {
 public:
  using Allocate = std::function<Buffer(std::size_t)>;

  explicit Pool(Allocate allocate) : allocate_(std::move(allocate)) {}

  /// What a buffer of `bytes` takes from the limit. Rounding lets strips of nearly one size share
  /// buffers, and counts the 2 MB pages that a GPU's driver hands out.
  static std::size_t granted(std::size_t bytes);

  /// The smallest idle buffer that is large enough, or a new one. OutOfMemory past the limit.
  Buffer acquire(std::size_t bytes);
  /// Always a new one, for a user that will keep it and so must not be given a larger.
  Buffer add(std::size_t bytes);
  /// Frees every idle buffer.
  void trim();

  /// Of all its buffers together, idle or not.
  void set_limit(std::size_t bytes);
  [[nodiscard]] std::size_t limit() const { return limit_; }
  /// What the buffers in use leave of the limit.
  [[nodiscard]] std::size_t room() const;

 private:
  Allocate allocate_;
  /// By size. A buffer is idle when this is its only owner.
  std::multimap<std::size_t, Buffer> buffers_;
  std::size_t held_ = 0;
  std::size_t limit_ = no_limit;
};

/// In whole megabytes, rounded up, as in "12 MB".
std::string megabytes_text(std::size_t bytes);

}  // namespace warplight
