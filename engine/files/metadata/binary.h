#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/text.h"

// Whole numbers as files store them.
namespace warplight {

/// All of `bytes` as one number.
inline std::uint64_t read_whole(std::string_view bytes, bool big_endian = true) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    number = number << 8 | static_cast<std::uint8_t>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return number;
}

inline std::string whole_bytes(std::uint64_t number, std::size_t count, bool big_endian = true) {
  std::string bytes(count, '\0');
  for (std::size_t i = 0; i < count; ++i, number >>= 8)
    bytes[big_endian ? count - 1 - i : i] = static_cast<char>(number & 255);
  return bytes;
}

/// As much of that part as there is, so that a damaged offset reads as nothing.
inline std::string_view part_of(std::string_view bytes, std::uint64_t offset,
                                std::uint64_t count = std::string_view::npos) {
  return offset < bytes.size() ? bytes.substr(offset, count) : std::string_view();
}

}  // namespace warplight
