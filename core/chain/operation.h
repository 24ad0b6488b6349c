#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/chain/parameter.h"
#include "core/chain/tolerance.h"

namespace warplight {

class Step;
class Lowering;

enum class Group {
  camera_raw,
  tone,
  colour,
  two_images,
  neighbourhood,
  whole_image,
  measuring,
  geometry,
  retouching,
  mask,
  code
};

constexpr std::array<std::string_view, 11> group_titles = {
    "Camera RAW",   "Tone",     "Colour",     "Two images", "Neighbourhood", "Whole image",
    "Measurements", "Geometry", "Retouching", "Masks",      "Your own code"};

constexpr std::string_view title_of(Group group) {
  return group_titles.at(static_cast<std::size_t>(group));
}

/// What an operation makes of an image's colour space.
enum class Sees {
  samples,  ///< It works on them as they are stored, and they keep their colours.
  data,     ///< The same, but its result is a mask or a measurement, which has no colours.
  light,    ///< It is given linear light, in any primaries.
  srgb,     ///< It is defined on sRGB's samples, and any others are converted there and back.
};

/// What an operation makes of the unclipped floats that a photographic step before it has left.
enum class Precision {
  ordinary,  ///< It gets them rounded to the chain's depth, and rounds its own result.
  carried,   ///< It works on them, and hands them on. Without them it works at the chain's depth.
  photographic  ///< It always works in such floats.
};

/// What an operation says of itself. Each is declared once, in its header under core/ops.
struct Operation {
  std::string_view name;
  Group group = Group::tone;
  std::string_view help;     ///< One short sentence.
  std::string_view meaning;  ///< The exact definition.
  std::vector<Parameter> parameters = {};
  /// The values that a new step gets in the editor, where the defaults alone are not a valid step.
  std::string_view starter = {};
  Sees sees = Sees::samples;
  Precision precision = Precision::ordinary;
  /// On a camera RAW it works before the film curve, as all that see light do.
  bool before_film = sees == Sees::light;
  Tolerance tolerance = exact;
  /// What a step has in place of that, where the user states it.
  Tolerance (*tolerance_of)(const Step&) = nullptr;
  /// The widest bound on `cpu`, where OpenCV's call is less exact than the definition.
  std::optional<Tolerance> cpu_tolerance = {};
  /// The part of that which a step needs, where that depends on its values.
  Tolerance (*cpu_tolerance_of)(const Step&) = nullptr;
  /// Turns a step into stages. The list fills it in.
  void (*lower)(const Step&, Lowering&) = nullptr;

  /// Its own, and then those of every step. The list fills them in.
  std::vector<Parameter> all_parameters = {};

  /// Its index among `all_parameters`.
  [[nodiscard]] std::optional<std::size_t> find_parameter(std::string_view wanted) const;
  /// Such a step gives its result to its name alone, and passes the picture on.
  [[nodiscard]] bool makes_mask() const { return group == Group::mask; }
  /// Such a step gives a table, so it runs whether or not the result depends on it. Its mask
  /// chooses the pixels that it measures.
  [[nodiscard]] bool measures() const { return group == Group::measuring; }
  [[nodiscard]] bool develops() const { return group == Group::camera_raw; }
  [[nodiscard]] bool runs_code() const { return group == Group::code; }
};

/// The name of the parameter of the kind `sliders`. Typed names are in lower case, so none is this.
constexpr std::string_view any_slider = "NAME";

/// What every step takes besides its operation's own: from, mask, mix and as.
const std::vector<Parameter>& common_parameters();

/// Every operation, in the order of core/ops/list.h.
const std::vector<Operation>& operations();
/// The Error for an unknown name offers the nearest one.
const Operation& operation_named(std::string_view name);

}  // namespace warplight
