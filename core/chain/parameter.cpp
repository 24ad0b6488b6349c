#include "core/chain/parameter.h"

#include <atomic>
#include <cmath>

#include "core/chain/number_input.h"
#include "core/error.h"
#include "core/text.h"

namespace warplight {
namespace {

std::string range_text(Range range) {
  return range.low == range.high ? number_text(range.low) : concat(range.low, " to ", range.high);
}

[[noreturn]] void refuse(const Parameter& parameter, const std::string& cause) {
  throw Error(concat(cause, "; ", parameter.name, " takes ", allowed_text(parameter)));
}

double in_range(const Parameter& parameter, double number) {
  if (!parameter.range.contains(number)) refuse(parameter, concat(number, " is out of range"));
  return number;
}

/// Runs `read`, and adds what the parameter takes to an Error from it.
template <class Read>
auto reading(const Parameter& parameter, Read read) try {
  return read();
} catch (const Error& error) {
  refuse(parameter, error.what());
}

double parse_number(const Parameter& parameter, std::string_view text) {
  const bool may_be_thousands =
      parameter.kind == ParameterKind::integer &&
      parameter.usual_range().contains(1000 * read_number(text).value_or(0));
  return in_range(parameter,
                  reading(parameter, [&] { return typed_number(text, may_be_thousands); }));
}

double parse_integer(const Parameter& parameter, std::string_view text) {
  const double number = parse_number(parameter, text);
  if (number != std::floor(number)) refuse(parameter, concat(number, " is not whole"));
  if (parameter.kind == ParameterKind::odd_integer && std::fmod(number, 2) == 0) {
    refuse(parameter, concat(number, " is even"));
  }
  return number;
}

Choice parse_choice(const Parameter& parameter, std::string_view text) {
  const auto found = std::ranges::find(parameter.choices, lower_case(text));
  if (found == parameter.choices.end()) refuse(parameter, concat(cite(text), " is not a choice"));
  return {static_cast<int>(found - parameter.choices.begin())};
}

bool parse_toggle(const Parameter& parameter, std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  refuse(parameter, concat(cite(text), " is not a switch"));
}

Grid parse_grid(const Parameter& parameter, std::string_view text) {
  Grid grid{1, {}};
  for (const std::vector<double>& cells : reading(parameter, [&] { return typed_rows(text); })) {
    const int columns = static_cast<int>(cells.size());
    if (grid.cells.empty()) grid.columns = columns;
    if (columns != grid.columns) {
      refuse(parameter,
             concat("the rows are ragged: row ", grid.rows() + 1, " has ", columns,
                    " numbers and row 1 has ", grid.columns, " (a decimal takes a point)"));
    }
    for (const double cell : cells) grid.cells.push_back(in_range(parameter, cell));
  }
  if (!parameter.columns.contains(grid.columns) || !parameter.rows.contains(grid.rows())) {
    refuse(parameter, concat("it has ", grid.rows(), " rows of ", grid.columns));
  }
  return grid;
}

Grid parse_curve(const Parameter& parameter, std::string_view text) {
  // Closer inputs than this would be one float.
  constexpr double least_gap = 1e-3;
  Grid points = parse_grid(parameter, text);
  for (int i = 1; i < points.rows(); ++i) {
    if (points.at(0, i) < points.at(0, i - 1) + least_gap) {
      refuse(parameter,
             concat("the input of point ", i + 1, " does not rise above that of point ", i));
    }
  }
  return points;
}

std::string grid_text(const Grid& grid) {
  std::string text;
  for (std::size_t i = 0; i < grid.cells.size(); ++i) {
    if (i > 0) text += i % grid.columns == 0 ? "; " : ",";
    text += number_text(grid.cells[i]);
  }
  return text;
}

}  // namespace

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

bool is_reference(std::string_view word) {
  return word.starts_with('@') && word.find_first_of("./") == std::string_view::npos;
}

Name parse_name(std::string_view text) {
  const std::string name = lower_case(text.substr(text.starts_with('@') ? 1 : 0));
  const auto is_allowed = [](unsigned char c) {
    return c >= 0x80 || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
  };
  if (name.empty() || !std::ranges::all_of(name, is_allowed) || contains(name, "\u00A0"))
    throw Error(concat(cite(text), " cannot be a name; use only letters, digits, - and _"));
  return {name};
}

Value parse_value(const Parameter& parameter, std::string_view text) {
  if (!parameter.is_file()) text = trimmed(text);
  if (text.empty()) {
    if (parameter.initial.empty()) return Unset{};
    refuse(parameter, "the value is missing");
  }
  switch (parameter.kind) {
    case ParameterKind::number:
      return parse_number(parameter, text);
    case ParameterKind::integer:
    case ParameterKind::odd_integer:
      return parse_integer(parameter, text);
    case ParameterKind::choice:
      return parse_choice(parameter, text);
    case ParameterKind::toggle:
      return parse_toggle(parameter, text);
    case ParameterKind::image:
    case ParameterKind::cube_file:
    case ParameterKind::code_file:
      return File{std::string(text)};
    case ParameterKind::grid:
      return parse_grid(parameter, text);
    case ParameterKind::curve:
      return parse_curve(parameter, text);
    case ParameterKind::strokes:
      return reading(parameter, [&] { return parse_strokes(text); });
    case ParameterKind::text:
    case ParameterKind::code:
      return with_plain_line_ends(text);
    case ParameterKind::sliders:
      refuse(parameter, "each slider is set by its own name");
    case ParameterKind::result:
    case ParameterKind::new_name:
      return parse_name(text);
  }
  return Unset{};
}

std::string value_text(const Parameter& parameter, const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
  if (const auto* on = std::get_if<bool>(&value)) return *on ? "true" : "false";
  if (const auto* file = std::get_if<File>(&value)) return file->path;
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* sliders = std::get_if<SliderValues>(&value)) {
    std::vector<std::string> assignments;
    for (const auto& [name, number] : *sliders) assignments.push_back(concat(name, '=', number));
    return join(assignments, " ");
  }
  if (const auto* strokes = std::get_if<Strokes>(&value)) return strokes_text(*strokes);
  if (const auto* name = std::get_if<Name>(&value))
    return concat(parameter.kind == ParameterKind::new_name ? "" : "@", name->text);
  if (const auto* grid = std::get_if<Grid>(&value)) {
    const std::string text = grid_text(*grid);
    return parameter.kind == ParameterKind::grid && as_decimals(text) ? join(split(text, ','), ", ")
                                                                      : text;
  }
  if (const auto* choice = std::get_if<Choice>(&value)) {
    return std::string(parameter.choices.at(choice->index));
  }
  return {};
}

std::string allowed_text(const Parameter& parameter) {
  const std::string range = concat(" from ", range_text(parameter.range),
                                   parameter.unit.text.empty() ? "" : " ", parameter.unit.text);
  switch (parameter.kind) {
    case ParameterKind::number:
      return "a number" + range;
    case ParameterKind::integer:
      return "a whole number" + range;
    case ParameterKind::odd_integer:
      return "an odd number" + range;
    case ParameterKind::choice:
      return alternatives(parameter.choices);
    case ParameterKind::toggle:
      return "true or false";
    case ParameterKind::image:
      return "the path of an image, or @NAME";
    case ParameterKind::result:
      return "@NAME, as an earlier step gave it, @source or @previous";
    case ParameterKind::new_name:
      return "a name of letters, digits, - and _";
    case ParameterKind::strokes:
      return R"(strokes parted by ";", as in "0.2,0.2 0.6,0.3; erase size=0.02 0.4,0.25")";
    case ParameterKind::cube_file:
      return "the path of a .cube file";
    case ParameterKind::text:
      return "text";
    case ParameterKind::code:
      return "C++ statements, in quotes";
    case ParameterKind::code_file:
      return "the path of a source file";
    case ParameterKind::sliders:
      return "a number in the range that the code declares";
    case ParameterKind::curve:
      return concat(range_text(parameter.rows), " points, as in \"0,0; 128,150; 255,255\",", range);
    case ParameterKind::grid:
      return concat(parameter.rows.high > 1
                        ? concat(range_text(parameter.rows), " rows (parted by \";\" or lines) of ")
                        : "",
                    range_text(parameter.columns), " numbers (parted by \",\" or spaces)", range);
  }
  return {};
}

}  // namespace warplight
