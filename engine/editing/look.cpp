#include "engine/editing/look.h"

#include <algorithm>
#include <set>

#include "core/chain/links.h"
#include "engine/editing/geometry.h"
#include "engine/editing/preset_layer.h"
#include "engine/editing/rearranging.h"
#include "engine/editing/step_order.h"

namespace warplight {
namespace {

bool belongs_to_its_picture(const Step& step) {
  const Operation& operation = step.operation();
  const bool is_fitted =
      !operation.makes_mask() && operation.find_parameter("fit") && step.text("fit") != "exact";
  const auto is_file_of_its_size = [&](const Parameter& parameter) {
    return parameter.kind == ParameterKind::image &&
           std::holds_alternative<File>(step.value(parameter.name)) &&
           !(is_fitted && parameter.name == "image");
  };
  return (operation.group == Group::geometry && operation.name != "resize") ||
         operation.group == Group::retouching || operation.name == "mask-brush" ||
         operation.name == "mask-polygon" ||
         std::ranges::any_of(step.parameters(), is_file_of_its_size);
}

struct Parted {
  Chain look;
  Chain own;
};

/// Only the tilt and the zoom of a `lens` suit one picture alone.
Step untilted(Step lens) {
  for (const char* name : {"vertical", "horizontal", "zoom"})
    lens.set(name, Step(lens.operation()).value(name));
  return lens;
}

Parted parted(const Chain& chain, bool shares_lens = false) {
  Chain look = chain;
  look.clear();
  Chain own;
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
    if (shares_lens && !works_on_drawn && step.operation().name == "lens") {
      look.push_back(untilted(step));
      continue;
    }
    if (!works_on_drawn && !belongs_to_its_picture(step) &&
        std::ranges::none_of(step.values(), is_drawn)) {
      look.push_back(step);
      // A later crop counts in the resized picture's pixels.
      if (is_geometry(step)) own.push_back(step);
      continue;
    }
    own.push_back(step);
    if (makes_mask || works_on_drawn) {
      drawn.insert(step.text("as"));
    } else if (step.has("from") || step.has("as")) {
      // Switched off, it still hands on and names its input.
      Step& link = look.emplace_back(step.operation());
      link.enabled = false;
      link.set("from", step.value("from"));
      link.set("as", step.value("as"));
    }
  }
  while (!own.empty() && own.back().operation().name == "resize") own.pop_back();
  return {look, own};
}

}  // namespace

Chain look_of(const Chain& chain) { return parted(chain, true).look; }

Chain without_lens(const Chain& look) { return parted(look).look; }

Chain with_look(const Chain& chain, const Chain& look) {
  const Chain own = named_apart(look, parted(without_preset(chain)).own);
  // Another lens would move the picture from under its own crop and drawings.
  Chain both = with_steps(chain, own.empty() ? look : without_lens(look));
  both.insert(both.begin() + static_cast<std::ptrdiff_t>(place_for_mask(both)), own.begin(),
              own.end());
  try {
    const Links resolved(both);
  } catch (const Error&) {
    throw Error("its own edits refer to a step that the look would replace");
  }
  return both;
}

}  // namespace warplight
