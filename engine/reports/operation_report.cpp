#include "engine/reports/operation_report.h"

#include "core/text.h"
#include "engine/files/presets.h"
#include "engine/reports/json.h"
#include "engine/reports/operation_examples.h"

namespace warplight {
namespace {

constexpr std::array<std::string_view, 3> precision_names = {"ordinary", "carried", "photographic"};

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(text.size() + 2, width), ' ');
  return text;
}

std::string signature(const Parameter& parameter) {
  const char* quote = parameter.initial.find(',') == std::string_view::npos ? "" : "\"";
  return concat(parameter.name, '=', quote, parameter.initial, quote);
}

std::string parameters_text(const std::vector<Parameter>& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) {
    text += concat("  ", padded(signature(parameter), 22), parameter.help, ".\n",
                   std::string(24, ' '), "Takes ", allowed_text(parameter), ".\n");
  }
  return text;
}

std::string tolerance_text(const Tolerance& tolerance) {
  const std::string deep = concat(fixed_text(tolerance.deep, 4), " of full scale");
  std::string text = "equals the reference exactly";
  if (tolerance.floats_only) {
    text += concat(" on integers, and within ", deep, " on floats");
  } else if (tolerance.deep > 0) {
    text = concat("is within ", tolerance.levels, tolerance.levels == 1 ? " level" : " levels",
                  " of the reference on 8 bits, and within ", deep, " on deeper samples");
  }
  if (tolerance.stray_share > 0)
    text += concat(", in all but ", 100 * tolerance.stray_share, "% of pixels");
  return text;
}

std::string promises_text(const Operation& operation) {
  constexpr std::array<std::string_view, 4> colours = {
      "", "Its result is data, and has no colour profile.\n",
      "It works on linear light, in any colour space.\n",
      "It looks the same in any colour space as on sRGB.\n"};
  constexpr std::array<std::string_view, 3> precisions = {
      "It gets its input rounded to the chain's depth.\n",
      "It carries a photographic step's floats on.\n",
      "It is photographic: it works in unclipped floats.\n"};
  std::string text = concat(
      operation.makes_mask() ? "" : precisions.at(static_cast<std::size_t>(operation.precision)),
      colours.at(static_cast<std::size_t>(operation.sees)), "The result ",
      tolerance_text(operation.tolerance), ".\n");
  if (operation.cpu_tolerance) {
    text +=
        concat("On cpu it ", tolerance_text(*operation.cpu_tolerance), ".",
               operation.cpu_tolerance_of != nullptr ? " Some values bring it closer." : "", "\n");
  }
  return text;
}

Json tolerance_json(const Tolerance& tolerance) {
  return {{"levels", tolerance.levels},
          {"deep", tolerance.deep},
          {"stray_share", tolerance.stray_share}};
}

Json parameter_json(const Parameter& parameter) {
  Json json = {{"name", parameter.name},
               {"help", parameter.help},
               {"takes", allowed_text(parameter)},
               {"default", nullptr}};
  const Value initial = parse_value(parameter, parameter.initial);
  if (const auto* number = std::get_if<double>(&initial)) {
    json["default"] = *number;
  } else if (const auto* on = std::get_if<bool>(&initial)) {
    json["default"] = *on;
  } else if (!parameter.initial.empty()) {
    json["default"] = parameter.initial;
  } else if (parameter.unset_means) {
    json["default"] = *parameter.unset_means;
  }
  if (parameter.is_numeric()) {
    json["minimum"] = parameter.range.low;
    json["maximum"] = parameter.range.high;
    json["whole"] = parameter.kind != ParameterKind::number;
    json["unit"] = parameter.unit.text;
  }
  if (!parameter.choices.empty()) json["choices"] = parameter.choices;
  return json;
}

}  // namespace

std::string operations_summary() {
  std::string text;
  std::optional<Group> group;
  for (const Operation& operation : operations()) {
    if (group != operation.group)
      text += concat(group ? "\n" : "", title_of(operation.group), '\n');
    group = operation.group;
    std::vector<std::string> parameters;
    for (const Parameter& parameter : operation.parameters)
      parameters.push_back(signature(parameter));
    text += concat(
        "  ", padded(std::string(operation.name), 22), operation.help,
        operation.precision == Precision::ordinary
            ? ""
            : concat(" (", precision_names.at(static_cast<std::size_t>(operation.precision)), ")"),
        '\n');
    if (!parameters.empty()) text += concat(std::string(26, ' '), join(parameters, " "), '\n');
  }
  text += concat(
      "\nPhotographic steps work in unclipped floats, carried ones hand those on, and any other "
      "rounds them.\n\nEvery step also takes\n",
      parameters_text(common_parameters()));
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) names.push_back(preset.name);
  return concat(text, "\nPresets: ", join(names, ", "),
                "\n`warplight ops NAME` gives one operation in full.\n");
}

std::string operation_page(const Operation& operation) {
  return concat(operation.name, ": ", operation.help, ".\n", operation.meaning,
                "\n\nFor example: ", example_of(operation), "\n\n",
                parameters_text(operation.parameters), operation.parameters.empty() ? "" : "\n",
                promises_text(operation));
}

std::string operations_markdown() {
  std::string text = R"(<!-- Generated from core/ops by `warplight ops --markdown`. -->
# Operations

Each entry says what an operation does, gives an example that you can pass to `--chain`, and lists its
parameters with their defaults. `warplight ops NAME` prints the same entry. These rules hold for all of them:

- A *sample* is one channel of one pixel. Values are given in *levels*, of which white has 255 at every
  depth, so one chain means the same on 8-bit, 16-bit and float images.
- Integer samples are rounded half to even and clamped to their range. Floats are never clamped.
- Photographic steps work in unclipped floats, and [round once](chains.md#depth-and-rounding), at the end.
- Every step also takes `from`, `mask`, `mix` and `as`, which [Chains](chains.md#names-and-branches) explains.
- Where OpenCV has the operation, its rule on the CPU is the definition.
- Alpha passes through untouched, unless an entry says that colour is weighted by it.
- A step works on the samples as they are stored, whatever their [colour space](files.md#colour),
  unless its entry says otherwise.
- Each entry ends with its *tolerance*, which is how far a fast backend may stray from the plain `reference`
  backend when both get the same input. On floats it grows with a pixel that is brighter than white, but
  only for the pixels that are computed from that one.
)";
  std::optional<Group> group;
  for (const Operation& operation : operations()) {
    if (group != operation.group) text += concat("\n## ", title_of(operation.group), '\n');
    group = operation.group;
    text += concat("\n### ", operation.name, "\n\n", operation.help, ". ", operation.meaning,
                   "\n\n```chain\n", example_of(operation), "\n```\n\n");
    if (!operation.parameters.empty()) text += "| Default | Takes | Meaning |\n|---|---|---|\n";
    for (const Parameter& parameter : operation.parameters) {
      text += concat("| `", signature(parameter), "` | ", allowed_text(parameter), " | ",
                     parameter.help, " |\n");
    }
    text += concat(operation.parameters.empty() ? "" : "\n", promises_text(operation));
  }
  return text;
}

std::string operations_json(std::span<const Operation> chosen) {
  Json list = Json::array();
  for (const Operation& operation : chosen) {
    Json parameters = Json::array();
    for (const Parameter& parameter : operation.parameters)
      parameters.push_back(parameter_json(parameter));
    list.push_back(
        {{"name", operation.name},
         {"group", title_of(operation.group)},
         {"help", operation.help},
         {"meaning", operation.meaning},
         {"precision", precision_names.at(static_cast<std::size_t>(operation.precision))},
         {"parameters", parameters},
         {"tolerance", tolerance_json(operation.tolerance)},
         {"cpu_tolerance", tolerance_json(operation.cpu_tolerance.value_or(operation.tolerance))}});
  }
  Json common = Json::array();
  for (const Parameter& parameter : common_parameters())
    common.push_back(parameter_json(parameter));
  return json_text({{"version", 1}, {"operations", list}, {"common_parameters", common}});
}

}  // namespace warplight
