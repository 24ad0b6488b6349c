#include "engine/operation_report.h"

#include "core/text.h"
#include "engine/chain_file.h"
#include "engine/json.h"

namespace warplight {
namespace {

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(text.size() + 2, width), ' ');
  return text;
}

std::string signature(const Parameter& parameter) {
  const char* quote = parameter.initial.find(',') == std::string_view::npos ? "" : "\"";
  return concat(parameter.name, '=', quote, parameter.initial, quote);
}

std::string tolerance_text(const Tolerance& tolerance) {
  if (tolerance == exact) return "exact";
  return concat(tolerance.levels, tolerance.levels == 1 ? " level" : " levels", " on 8-bit, and ",
                fixed_text(tolerance.deep, 4), " of full scale on deeper samples");
}

Json tolerance_json(const Tolerance& tolerance) {
  return {{"levels", tolerance.levels}, {"deep", tolerance.deep}};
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
  }
  if (parameter.is_numeric()) {
    json["minimum"] = parameter.range.low;
    json["maximum"] = parameter.range.high;
    json["whole"] = parameter.kind != ParameterKind::number;
    json["unit"] = parameter.unit;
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
    text += concat("  ", padded(std::string(operation.name), 22), operation.help, '\n');
    if (!parameters.empty()) text += concat(padded("", 26), join(parameters, " "), '\n');
  }
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) names.push_back(preset.name);
  return concat(text, "\nPresets: ", join(names, ", "),
                "\n`warplight ops NAME` gives one operation in full.\n");
}

std::string operation_page(const Operation& operation) {
  std::string text = concat(operation.name, ": ", operation.help, ".\n", operation.meaning, "\n\n");
  for (const Parameter& parameter : operation.parameters) {
    text += concat("  ", padded(signature(parameter), 22), parameter.help, ".\n", padded("", 24),
                   "Takes ", allowed_text(parameter), ".\n");
  }
  text += concat(operation.parameters.empty() ? "" : "\n",
                 "Against reference: ", tolerance_text(operation.tolerance), ".\n");
  if (operation.cpu_tolerance)
    text += concat("On cpu: ", tolerance_text(*operation.cpu_tolerance), ".\n");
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
         {"parameters", parameters},
         {"tolerance", tolerance_json(operation.tolerance)},
         {"cpu_tolerance", tolerance_json(operation.cpu_tolerance.value_or(operation.tolerance))}});
  }
  return json_text({{"version", 1}, {"operations", list}});
}

}  // namespace warplight
