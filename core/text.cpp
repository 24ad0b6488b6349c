#include "core/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/error.h"

namespace warplight {
namespace {

/// Room for any double written out in full.
using Digits = std::array<char, 400>;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string number_text(double value) {
  Digits digits{};
  const bool plain = std::abs(value) >= 1e-6 && std::abs(value) < 1e15;
  const auto format = plain ? std::chars_format::fixed : std::chars_format::general;
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, format).ptr};
}

std::string fixed_text(double value, int decimals) {
  Digits digits{};
  const auto format = std::chars_format::fixed;
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, format, decimals).ptr};
}

std::string figure_text(double value) {
  if (value == 0) return "0";
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fixed_text(value, std::clamp(2 - magnitude, 0, 3));
}

std::optional<double> read_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string_view plain_text(std::string_view bytes, std::string_view what) {
  if (bytes.find('\0') != std::string_view::npos) {
    throw Error(concat(what, " is not UTF-8 text; if it is UTF-16, save it again as UTF-8"));
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return bytes.substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) plain += text[i] == '\r' ? '\n' : text[i];
  }
  return plain;
}

bool is_identifier(std::string_view text) {
  const std::string word = lower_case(text);
  return !word.empty() && (word.front() < '0' || word.front() > '9') &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const std::size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string counted(std::int64_t count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

std::string alternatives(const std::vector<std::string_view>& names) {
  if (names.size() < 2) return join(names, "");
  return concat(join(std::vector(names.begin(), names.end() - 1), ", "), " or ", names.back());
}

std::string_view nearest(std::string_view typed, const std::vector<std::string_view>& names) {
  const auto distance = [typed](std::string_view name) {
    const bool part = typed.size() > 2 && (name.find(typed) != std::string_view::npos ||
                                           typed.find(name) != std::string_view::npos);
    return part ? std::min<std::size_t>(edit_distance(typed, name), 2) : edit_distance(typed, name);
  };
  return *std::ranges::min_element(names, {}, distance);
}

std::string cite(std::string_view typed) {
  constexpr std::size_t longest = 40;
  std::size_t end = std::min(typed.size(), longest);
  // A character is not cut in two.
  while (end > 0 && end < typed.size() && (typed[end] & 0xC0) == 0x80) --end;
  std::string shown(typed.substr(0, end));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  return concat('"', shown, typed.size() > longest ? "..." : "", '"');
}

}  // namespace warplight
