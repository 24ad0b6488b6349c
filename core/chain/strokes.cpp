#include "core/chain/strokes.h"

#include <algorithm>
#include <array>

#include "core/chain/number_input.h"
#include "core/chain/parameter.h"
#include "core/error.h"
#include "core/text.h"

namespace warplight {
namespace {

struct Setting {
  std::string_view name;
  std::optional<double> Stroke::*value;
  Range range = {0, 1};
};

constexpr std::array<Setting, 5> settings = {{{"size", &Stroke::size},
                                              {"softness", &Stroke::softness},
                                              {"opacity", &Stroke::opacity},
                                              {"dx", &Stroke::dx, {-1, 1}},
                                              {"dy", &Stroke::dy, {-1, 1}}}};

double number_within(Range range, std::string_view typed) {
  const double number = typed_number(typed);
  if (range.contains(number)) return number;
  throw Error(concat(number, " is not a share from ", range.low, " to ", range.high));
}

void add_word(Stroke& stroke, std::string_view word) {
  if (word == "erase") {
    stroke.erases = true;
    return;
  }
  const std::vector<std::string_view> sides = split(word, '=');
  const auto* setting = std::ranges::find(settings, sides.front(), &Setting::name);
  if (sides.size() == 2 && setting != settings.end()) {
    stroke.*setting->value = number_within(setting->range, sides.back());
    return;
  }
  const std::vector<std::string_view> place = split(word, ',');
  if (sides.size() != 1 || place.size() != 2) {
    throw Error(concat(cite(word), " is none of X,Y (a decimal takes a point), erase, size=, ",
                       "softness=, opacity=, dx= and dy="));
  }
  stroke.path.push_back({number_within({-1, 2}, place[0]), number_within({-1, 2}, place[1])});
}

/// With plain blanks and semicolons, and no blank beside a comma or an equals sign.
std::string tidied(std::string_view typed) {
  std::string text;
  const auto joins = [](char c) { return c == ',' || c == '='; };
  for (const char c : lower_case(plain_signs(typed))) {
    if (c == ' ' && (text.empty() || text.back() == ' ' || joins(text.back()))) continue;
    if (joins(c) && text.ends_with(' ')) text.pop_back();
    text += c == '\n' ? ';' : c;
  }
  return text;
}

}  // namespace

Strokes parse_strokes(std::string_view text) {
  Strokes strokes;
  const std::string tidy = tidied(text);
  for (const std::string_view words : split(tidy, ';')) {
    if (trimmed(words).empty()) continue;
    Stroke& stroke = strokes.emplace_back();
    try {
      for (const std::string_view word : split(trimmed(words), ' ')) add_word(stroke, word);
      if (stroke.path.empty()) throw Error("it has no point");
    } catch (const Error& error) {
      throw Error(concat("stroke ", strokes.size(), ": ", error.what()));
    }
  }
  if (strokes.empty()) throw Error("there is no stroke");
  return strokes;
}

std::string strokes_text(const Strokes& strokes) {
  std::vector<std::string> texts;
  for (const Stroke& stroke : strokes) {
    std::vector<std::string> words;
    if (stroke.erases) words.emplace_back("erase");
    for (const Setting& setting : settings) {
      if (const std::optional<double>& value = stroke.*setting.value)
        words.push_back(concat(setting.name, '=', *value));
    }
    for (const Spot& spot : stroke.path) words.push_back(concat(spot.x, ',', spot.y));
    texts.push_back(join(words, " "));
  }
  return join(texts, "; ");
}

}  // namespace warplight
