#include "support/every_operation.h"

#include <set>

#include "core/chain/chain_text.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

/// Defaults often have a path of their own, as a quarter turn does, that no random number meets.
Step random_step_with_defaults(const Operation& operation, const Shape& input, Random& random) {
  Step step = random_step(operation, input, random);
  const Step defaults(operation);
  for (std::size_t i = 0; i < operation.parameters.size(); ++i) {
    const Parameter& parameter = operation.parameters[i];
    if (parameter.is_numeric() && !parameter.initial.empty() && random() % 4 == 0) {
      step.set(i, defaults.values()[i]);
    }
  }
  return step;
}

/// Adds to `needed` each exemption that excuses a step which lacks the property.
void expect_of(const Operation& operation, const Property& property, Random& random,
               std::set<const Exemption*>& needed) {
  bool tried = false;
  for (const Format format : all_formats()) {
    for (const Size size : property.sizes) {
      const Shape input{size, format};
      const Step step = random_step_with_defaults(operation, input, random);
      const auto exemption = std::ranges::find_if(
          property.exemptions, [&](const Exemption& one) { return one.covers(step, input); });
      if (exemption == property.exemptions.end()) {
        EXPECT_TRUE(property.holds(step, input)) << step_text(step) << " on " << to_text(input);
        tried = true;
        continue;
      }
      tried = tried || !exemption->when;
      if (!needed.contains(&*exemption) && !property.holds(step, input)) needed.insert(&*exemption);
    }
  }
  EXPECT_TRUE(tried) << "every step of " << operation.name << " was exempt for its values";
}

}  // namespace

bool Exemption::covers(const Step& step, const Shape& input) const {
  const auto is_its = [&](std::string_view name) {
    return &operation_named(name) == &step.operation();
  };
  return (operations.empty() || std::ranges::any_of(operations, is_its)) &&
         (!when || when(step, input));
}

void expect_of_every_operation(const Property& property, Random& random) {
  std::set<const Exemption*> needed;
  for (const Operation& operation : built_in_operations()) {
    if (property.groups.empty() || std::ranges::count(property.groups, operation.group) > 0) {
      expect_of(operation, property, random, needed);
    }
  }
  for (const Exemption& exemption : property.exemptions) {
    EXPECT_TRUE(needed.contains(&exemption)) << "no step needs the exemption: " << exemption.reason;
  }
}

bool has_value(const Step& step, std::string_view parameter, std::string_view value) {
  const auto index = step.operation().find_parameter(parameter);
  return index && value_text(step.operation().parameters[*index], step.values()[*index]) == value;
}

void set_value(Step& step, std::string_view parameter, Value value) {
  const auto index = step.operation().find_parameter(parameter);
  if (!index) throw Error(concat(step.operation().name, " has no ", parameter));
  step.set(*index, std::move(value));
}

Step with_second_image(Step step, const std::function<Image(const Image&)>& change) {
  change_files(step, [&](const Parameter& parameter, File& file) {
    if (parameter.kind != ParameterKind::image) return;
    file.content = std::make_shared<const FileContent>(FileContent{change(file.content->image)});
  });
  return step;
}

}  // namespace warplight
