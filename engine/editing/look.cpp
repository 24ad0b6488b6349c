#include "engine/editing/look.h"

#include <algorithm>
#include <set>

namespace warplight {
namespace {

bool belongs_to_its_picture(const Step& step) {
  const Operation& operation = step.operation();
  return (operation.group == Group::geometry && operation.name != "resize") ||
         operation.group == Group::retouching || operation.name == "mask-brush" ||
         operation.name == "mask-polygon" || std::holds_alternative<File>(step.value("mask")) ||
         (operation.find_parameter("image") && std::holds_alternative<File>(step.value("image")) &&
          (operation.makes_mask() || step.text("fit") == "exact"));
}

}  // namespace

Chain look_of(const Chain& chain) {
  Chain look = chain;
  look.clear();
  // Drawn masks, and whatever is made of one.
  std::set<std::string> drawn;
  const auto is_drawn = [&](const Value& value) {
    return std::holds_alternative<Name>(value) && drawn.contains(std::get<Name>(value).text);
  };
  bool picture_is_drawn = false;
  for (const Step& step : chain) {
    const bool makes_mask = step.operation().makes_mask();
    const bool works_on_drawn = step.has("from") ? is_drawn(step.value("from")) : picture_is_drawn;
    if (!makes_mask) picture_is_drawn = works_on_drawn;
    if (!works_on_drawn && !belongs_to_its_picture(step) &&
        std::ranges::none_of(step.values(), is_drawn)) {
      look.push_back(step);
    } else if (makes_mask || works_on_drawn) {
      drawn.insert(step.text("as"));
    } else if (step.has("from") || step.has("as")) {
      // Switched off, it still hands on and names its input.
      Step& link = look.emplace_back(step.operation());
      link.enabled = false;
      link.set("from", step.value("from"));
      link.set("as", step.value("as"));
    }
  }
  return look;
}

}  // namespace warplight
