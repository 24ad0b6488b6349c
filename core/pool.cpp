#include "core/pool.h"

namespace warplight {

Buffer Pool::acquire(std::size_t bytes) {
  for (auto entry = buffers_.lower_bound(bytes); entry != buffers_.end(); ++entry) {
    if (entry->second.use_count() == 1) return entry->second;
  }
  // Every idle buffer is too small. Dropping them bounds the pool by the most ever in use at once.
  trim();
  return buffers_.emplace(bytes, allocate_(bytes))->second;
}

void Pool::trim() {
  std::erase_if(buffers_, [](const auto& entry) { return entry.second.use_count() == 1; });
}

}  // namespace warplight
