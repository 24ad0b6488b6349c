#include "engine/code/device_code.h"

#include <algorithm>

#include "core/text.h"
#include "engine/code/source.h"

namespace warplight {
namespace {

/// The number before those words, or 0.
int number_before(std::string_view text, std::string_view words) {
  const std::size_t end = text.find(words);
  if (end == std::string_view::npos) return 0;
  const std::size_t start = text.find_last_not_of("0123456789", end - 1) + 1;
  return static_cast<int>(read_number(text.substr(start, end - start)).value_or(0));
}

/// From the first `start` to the `end` that follows it.
std::string_view section(std::string_view text, const std::string& start, std::string_view end) {
  text.remove_prefix(std::min(text.find(start), text.size()));
  return text.substr(0, text.find(end, start.size()));
}

}  // namespace

std::vector<std::string> symbols_in(const DeviceCode& code) {
  constexpr std::string_view mark = ".entry ";
  std::vector<std::string> symbols;
  for (std::size_t at = 0; (at = code.ptx.find(mark, at)) != std::string::npos;) {
    at += mark.size();
    symbols.push_back(code.ptx.substr(at, code.ptx.find('(', at) - at));
  }
  return symbols;
}

std::string_view ptx_of(const DeviceCode& code, const std::string& symbol) {
  return section(code.ptx, concat(".entry ", symbol, '('), "\n}");
}

KernelBinary binary_of(const DeviceCode& code, const std::string& symbol) {
  const std::string_view said =
      section(code.log, concat("entry function '", symbol, '\''), "entry function");
  const std::string_view ptx = ptx_of(code, symbol);
  // Wider moves beside those of bytes mean that the bytes are only a ragged end.
  const auto only_of_bytes = [lines = split(ptx, '\n')](std::string_view move) {
    const auto is_move = [&](std::string_view line) { return contains(line, move); };
    const auto is_of_a_byte = [&](std::string_view line) {
      return is_move(line) && !contains(line, ".v") &&
             (contains(line, ".u8") || contains(line, ".b8"));
    };
    const auto count = std::ranges::count_if(lines, is_move);
    return count > 0 && std::ranges::count_if(lines, is_of_a_byte) == count;
  };
  return {.digest = secure_digest(code.cubin + symbol),
          .cubin = code.cubin,
          .symbol = symbol,
          .registers = number_before(said, " registers"),
          .spilled_bytes = number_before(said, " bytes spill stores"),
          .stack_bytes = number_before(said, " bytes stack frame"),
          .shared_bytes = number_before(said, " bytes smem"),
          .uses_block_rows = contains(ptx, "%ctaid.y"),
          .uses_doubles = contains(ptx, ".f64"),
          .moves_single_bytes = only_of_bytes("ld.global") || only_of_bytes("st.global")};
}

}  // namespace warplight
