#include "core/chain/chain.h"

namespace warplight {

Step::Step(const Operation& operation) : operation_(&operation) {
  for (const Parameter& parameter : operation.all_parameters) {
    values_.push_back(parse_value(parameter, parameter.initial));
  }
}

void Step::set(std::size_t parameter, Value value) {
  values_.at(parameter) = std::move(value);
  if (std::holds_alternative<Unset>(values_[parameter])) return;
  while (const auto conflict = conflicting_parameter(parameter)) values_[*conflict] = Unset{};
}

void Step::set(std::string_view name, Value value) {
  set(operation_->find_parameter(name).value(), std::move(value));
}

std::optional<std::size_t> Step::conflicting_parameter(std::size_t parameter) const {
  const std::vector<Parameter>& table = parameters();
  const auto excludes = [&](std::size_t one, std::size_t other) {
    return std::ranges::count(table[one].excludes, table[other].name) > 0;
  };
  for (std::size_t other = 0; other < table.size(); ++other) {
    if (std::holds_alternative<Unset>(values_[other])) continue;
    if (excludes(parameter, other) || excludes(other, parameter)) return other;
  }
  return std::nullopt;
}

const Value& Step::value(std::string_view name) const {
  return values_[operation_->find_parameter(name).value()];
}

bool Step::has(std::string_view name) const { return !std::holds_alternative<Unset>(value(name)); }
double Step::number(std::string_view name) const { return std::get<double>(value(name)); }
float Step::real(std::string_view name) const { return static_cast<float>(number(name)); }
int Step::integer(std::string_view name) const { return static_cast<int>(number(name)); }
bool Step::toggle(std::string_view name) const { return std::get<bool>(value(name)); }
const Grid& Step::grid(std::string_view name) const { return std::get<Grid>(value(name)); }

std::string Step::text(std::string_view name) const {
  return value_text(parameters()[operation_->find_parameter(name).value()], value(name));
}

bool Step::has_common_values() const {
  return std::ranges::any_of(common_parameters(),
                             [&](const Parameter& row) { return has(row.name); });
}

Tolerance gpu_tolerance_of(const Step& step) {
  const Operation& operation = step.operation();
  return operation.tolerance_of != nullptr ? operation.tolerance_of(step) : operation.tolerance;
}

Tolerance cpu_tolerance_of(const Step& step) {
  const Operation& operation = step.operation();
  if (operation.cpu_tolerance_of != nullptr) return operation.cpu_tolerance_of(step);
  return operation.cpu_tolerance.value_or(operation.tolerance);
}

const File& Step::file(std::string_view name) const {
  if (!has(name)) throw Error(concat("no file is chosen; give ", name, "=PATH"));
  const File& file = std::get<File>(value(name));
  if (!file.content) throw Error(concat(file.path, " has not been loaded"));
  return file;
}

}  // namespace warplight
