#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/chain/strokes.h"
#include "core/image/image.h"

namespace warplight {

enum class ParameterKind {
  number,
  integer,
  odd_integer,
  choice,
  toggle,
  image,  ///< A file, or an earlier result.
  cube_file,
  grid,
  curve,
  strokes,
  text,
  code,  ///< Text that is compiled.
  code_file,
  sliders,  ///< The values of those that a step's code declares, each typed under its own name.
  result,   ///< An earlier result.
  new_name  ///< What a result is to be called.
};

/// What a number counts.
struct Unit {
  constexpr Unit(const char* shown = "", bool scales = false) : text(shown), is_length(scales) {}

  std::string_view text;
  bool is_length;  ///< It shrinks with the picture, as in a draft.
};

constexpr Unit in_pixels{"px", true};

struct Range {
  double low = 0;
  double high = 0;

  [[nodiscard]] constexpr bool contains(double value) const {
    return value >= low && value <= high;
  }
};

/// One row of an operation's table. The parser, the editors and the docs are all made from it.
struct Parameter {
  std::string_view name;
  std::string_view help;
  ParameterKind kind = ParameterKind::number;
  /// The default, as it is typed. Without one the parameter starts unset.
  std::string_view initial = {};
  /// What is allowed: for a number, or for each cell of a grid.
  Range range = {};
  /// The part of the range that is useful day to day, where that is less than all of it.
  Range usual = {};
  Unit unit = {};
  std::vector<std::string_view> choices = {};
  /// How many columns and rows a grid may have.
  Range columns = {};
  Range rows = {};
  /// Parameters that cannot be set together with this one.
  std::vector<std::string_view> excludes = {};
  /// The number that it acts as while it is unset, if there is one.
  std::optional<double> unset_means = {};
  /// If one of these is typed and this is not, it is 0, which stands for what follows from them.
  std::vector<std::string_view> follows = {};

  [[nodiscard]] bool is_numeric() const { return kind <= ParameterKind::odd_integer; }
  [[nodiscard]] bool is_file() const {
    return kind == ParameterKind::image || kind == ParameterKind::cube_file ||
           kind == ParameterKind::code_file;
  }
  [[nodiscard]] Range usual_range() const { return usual.low < usual.high ? usual : range; }
};

struct Grid {
  int columns = 0;
  std::vector<double> cells;  ///< Row by row.

  [[nodiscard]] int rows() const { return static_cast<int>(cells.size()) / columns; }
  [[nodiscard]] double at(int column, int row) const { return cells.at(row * columns + column); }
  bool operator==(const Grid&) const = default;
};

/// A number that no earlier call has given.
std::uint64_t next_serial();

/// What was read from a file that a step names.
struct FileContent {
  /// A .cube table is a gray float image: a row of R, G, B triples for each green and blue.
  Image image;
  /// The inputs of a table's first and last points.
  Pixel domain_low = {};
  Pixel domain_high = {1, 1, 1};
  /// The numbers that the file holds, where `image` is recoded from them to make a picture.
  std::shared_ptr<const FileContent> as_stored = {};
  /// Tells it from every other content, even after it is freed.
  std::uint64_t serial = next_serial();
};

struct File {
  std::string path;
  /// Null until the engine has loaded it.
  std::shared_ptr<const FileContent> content = {};

  bool operator==(const File&) const = default;
};

/// The index of one of a parameter's choices.
struct Choice {
  int index = 0;

  bool operator==(const Choice&) const = default;
};

/// What a step's result is called, without the `@`.
struct Name {
  std::string text;

  bool operator==(const Name&) const = default;
};

/// The name of the image that a chain starts from, once it is developed.
constexpr std::string_view source_name = "source";
/// In a stream, the frame before that one. A first frame, or a lone image, is its own.
constexpr std::string_view previous_name = "previous";

/// By their names in lower case. One that is not here has the value that its code starts it at.
using SliderValues = std::map<std::string, double>;

using Unset = std::monostate;
using Value =
    std::variant<Unset, double, bool, Choice, File, Grid, Strokes, Name, std::string, SliderValues>;

/// Reads a value as a user types it, without its quotes. The Error says what is allowed.
Value parse_value(const Parameter& parameter, std::string_view text);
/// Whether a word that stands where an image is wanted is a name, and so no path: `@` and then no
/// dot or slash.
bool is_reference(std::string_view word);
/// With or without its `@`. An Error if it holds more than letters, digits, `-` and `_`.
Name parse_name(std::string_view text);
/// The text that `parse_value` reads back as `value`, or `parse_name` if an image is a name.
std::string value_text(const Parameter& parameter, const Value& value);
/// "a number from 0 to 255", and the like.
std::string allowed_text(const Parameter& parameter);

}  // namespace warplight
