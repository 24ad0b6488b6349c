#include "core/image/pool.h"

#include <bit>

#include "core/error.h"
#include "core/text.h"

namespace warplight {

std::size_t Pool::granted(std::size_t bytes) {
  if (bytes > megabyte) return round_up(bytes, 2 * megabyte);
  return round_up(bytes, std::max<std::size_t>(std::bit_floor(bytes) / 8, 512));
}

Buffer Pool::acquire(std::size_t bytes) {
  for (auto entry = buffers_.lower_bound(bytes); entry != buffers_.end(); ++entry) {
    if (entry->second.use_count() > 1) continue;
    // Under a tight limit, what needs so large a buffer next would find no room for another.
    const bool wastes = entry->first - granted(bytes) > limit_ / 4;
    return wastes && held_ + granted(bytes) <= limit_ ? add(bytes) : entry->second;
  }
  // Every idle buffer is too small. Dropping them bounds the pool by the most ever in use at once.
  trim();
  return add(bytes);
}

Buffer Pool::add(std::size_t bytes) {
  bytes = granted(bytes);
  if (held_ + bytes > limit_) trim();
  if (held_ + bytes > limit_) {
    throw OutOfMemory(concat("it needs at least ", megabytes_text(held_ + bytes),
                             " of GPU memory, and has ", limit_ / megabyte, " MB"));
  }
  Buffer buffer = buffers_.emplace(bytes, allocate_(bytes))->second;
  held_ += bytes;
  return buffer;
}

void Pool::trim() {
  std::erase_if(buffers_, [&](const auto& entry) {
    const bool idle = entry.second.use_count() == 1;
    if (idle) held_ -= entry.first;
    return idle;
  });
}

void Pool::set_limit(std::size_t bytes) {
  limit_ = bytes;
  if (held_ > limit_) trim();
}

std::size_t Pool::room() const {
  std::size_t room = limit_;
  for (const auto& [bytes, buffer] : buffers_) {
    if (buffer.use_count() > 1) room -= std::min(bytes, room);
  }
  return room;
}

std::string megabytes_text(std::size_t bytes) { return concat(divide_up(bytes, megabyte), " MB"); }

}  // namespace warplight
