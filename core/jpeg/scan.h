#pragma once

#include <vector>

#include "core/jpeg/header.h"

namespace warplight::jpeg {

/// The bits that one thread decodes. It ends where the next begins.
struct Stretch {
  std::uint32_t first_bit;
  std::uint32_t interval;  ///< Which restart interval it lies in.
  std::uint32_t leader;    ///< The index of that interval's first stretch.
};

/// A file's coded pixels, without their markers and stuffed zeros, and cut into stretches.
struct Scan {
  /// A reader may fetch this far past the last stretch.
  static constexpr std::size_t read_ahead = 16;

  /// Nothing if `Header` gives nothing, or if a marker is missing or out of place.
  static std::optional<Scan> of(std::string_view file);

  [[nodiscard]] std::uint32_t stretch_count() const { return stretches.size() - 1; }
  [[nodiscard]] std::uint32_t interval_blocks() const;

  Header header;
  std::string bytes;
  std::vector<Stretch> stretches;  ///< The last only marks the end.
};

/// A whole file of that header's kind and of that size, from a scan's bytes before stuffing.
std::string file_of(const Header& header, Size size, std::string_view scan);

}  // namespace warplight::jpeg
