#include "core/jpeg/huffman.h"

namespace warplight::jpeg {

std::optional<HuffmanCode> HuffmanCode::of(std::string_view counts, std::string_view symbols) {
  HuffmanCode made{};
  Codebook& book = made.reading;
  if (symbols.size() > book.symbols.size()) return std::nullopt;
  int code = 0;
  int index = 0;
  for (int length = 1; length <= longest_code; ++length, code *= 2) {
    const int count = static_cast<std::uint8_t>(counts.at(length - 1));
    // No code may be all ones, which is what pads a scan's last byte.
    if (code + count >= 1 << length) return std::nullopt;
    book.offsets.at(length) = index - code;
    for (int i = 0; i < count; ++i, ++code, ++index) {
      const auto symbol = static_cast<std::uint8_t>(symbols.at(index));
      book.symbols.at(index) = symbol;
      made.writing.at(symbol) = length << 16 | code;
      if (const int spare = Codebook::quick_bits - length; spare >= 0)
        std::fill_n(&book.quick.at(code << spare), 1 << spare, length << 8 | symbol);
    }
    book.ends.at(length) = code << (longest_code - length);
  }
  return made;
}

}  // namespace warplight::jpeg
