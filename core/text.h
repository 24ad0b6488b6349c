#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Text that never depends on the machine's locale.
namespace warplight {

/// The shortest text that reads back as the same number.
std::string number_text(double value);
std::string fixed_text(double value, int decimals);
/// About three significant digits and never an exponent, for measurements.
std::string figure_text(double value);
/// A finite number that fills all of `text`.
std::optional<double> read_number(std::string_view text);

/// Without a byte-order mark. An Error, about `what`, if it is not UTF-8 text.
std::string_view plain_text(std::string_view bytes, std::string_view what);

std::string lower_case(std::string_view text);
/// With "\n" for each "\r\n" and each lone "\r".
std::string with_plain_line_ends(std::string_view text);
/// Whether it could name something in C++.
bool is_identifier(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// Words and numbers, run together.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<class Part>(const Part& part) {
    if constexpr (std::is_floating_point_v<Part>) {
      text += number_text(part);
    } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

template <class Words>
std::string join(const Words& words, std::string_view separator) {
  std::string text;
  bool first = true;
  for (const auto& word : words) {
    if (!first) text += separator;
    text += word;
    first = false;
  }
  return text;
}

/// "1 pixel", "212 pixels".
std::string counted(std::int64_t count, std::string_view noun);
/// "a, b or c".
std::string alternatives(const std::vector<std::string_view>& names);
/// The name that `typed` is most like.
std::string_view nearest(std::string_view typed, const std::vector<std::string_view>& names);
/// Something that a user typed, quoted and cut short so that a message stays one line.
std::string cite(std::string_view typed);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace warplight
