#include "core/image/image.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "core/error.h"
#include "core/text.h"

namespace warplight {

Image::Image(const Shape& shape) : Image(shape, allocate_host_memory(bytes_of(shape))) {}

Image::Image(const Shape& shape, Buffer buffer)
    : owned_{packed_rows(shape, shape.bounds()), std::move(buffer)} {
  owned_.rows.data = owned_.buffer.get();
}

std::size_t Image::bytes_of(const Shape& shape) {
  return packed_rows(shape, shape.bounds()).bytes();
}

Buffer allocate_host_memory(std::size_t bytes) {
  // Huge pages take far fewer faults to fill, and less work to pin and to free.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  constexpr std::size_t cache_line = 64;
  const bool huge = bytes >= 4 * huge_page;
  const std::align_val_t alignment{huge ? huge_page : cache_line};
  void* memory = operator new(bytes, alignment, std::nothrow);
  if (memory == nullptr) throw Error(concat("not enough memory for ", bytes >> 20, " MB more"));
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(memory),
          [alignment](std::byte* block) { operator delete(block, alignment); }};
}

Rows packed_rows(const Shape& shape, Rect window) {
  Rows rows{.window = window, .shape = shape, .channels = shape.format.channels()};
  rows.pitch = static_cast<std::ptrdiff_t>(rows.row_bytes());
  return rows;
}

void copy_rows(const Rows& from, const Rows& to) {
  for (int y = to.window.y; y < to.window.bottom(); ++y) {
    std::memcpy(to.at(to.window.x, y), from.at(to.window.x, y), to.row_bytes());
  }
}

}  // namespace warplight
