#pragma once

#include <string>

#include "core/jpeg/huffman.h"

namespace warplight::jpeg {

/// What a file says before its scan.
struct Header {
  /// Nothing unless it is the usual kind: 8 bits of gray or YCbCr, sequential, Huffman-coded in one
  /// scan, and with chroma halved at most. Nothing, too, for whatever libjpeg would warn of.
  static std::optional<Header> of(std::string_view file);

  Frame frame;
  ForEachCode<Codebook> codebooks = {};
  ForEachCode<Codewords> codewords = {};
  int restart_interval = 0;     ///< In MCUs. 0 is none.
  std::string_view bytes;       ///< From the start of the file to its scan's first bit.
  std::size_t size_offset = 0;  ///< Where those give the height and the width.
};

}  // namespace warplight::jpeg
