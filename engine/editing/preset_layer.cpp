#include "engine/editing/preset_layer.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/text.h"
#include "engine/editing/rearranging.h"

namespace warplight {
namespace {

constexpr std::string_view mark = "# preset ";

std::string comment_of(const AppliedPreset& preset) {
  return concat(mark, preset.name, ", ", preset.percent, "%");
}

std::optional<AppliedPreset> preset_of(const Step& step) {
  const std::string_view text = step.comment;
  const std::size_t comma = text.rfind(", ");
  if (!text.starts_with(mark) || !text.ends_with('%') || comma == std::string_view::npos)
    return std::nullopt;
  const double percent = read_number(text.substr(comma + 2, text.size() - comma - 3)).value_or(0);
  if (!Range{1, 100}.contains(percent)) return std::nullopt;
  return AppliedPreset{std::string(text.substr(mark.size(), comma - mark.size())),
                       static_cast<int>(percent)};
}

}  // namespace

bool is_of_preset(const Step& step) { return preset_of(step).has_value(); }

std::optional<AppliedPreset> preset_in(const Chain& chain) {
  const auto found = std::ranges::find_if(chain, is_of_preset);
  return found == chain.end() ? std::nullopt : preset_of(*found);
}

Chain without_preset(Chain chain) {
  std::erase_if(chain, is_of_preset);
  return chain;
}

Chain with_preset(const Chain& chain, const std::string& name, Chain preset) {
  const Chain own = without_preset(chain);
  // A layer can be taken off again, so it leaves the photograph's own developing alone.
  std::erase_if(preset, [](const Step& step) { return step.operation().develops(); });
  Chain both = followed_by(own, preset);
  for (Step& step : std::span(both).subspan(own.size())) step.comment = comment_of({name});
  return both;
}

Chain with_preset_strength(Chain chain, int percent) {
  for (Step& step : chain) {
    const std::optional<AppliedPreset> old = preset_of(step);
    if (!old) continue;
    step.comment = comment_of({old->name, percent});
    const Operation& operation = step.operation();
    if (operation.group == Group::geometry || operation.makes_mask() || operation.measures())
      continue;
    const double own = (step.has("mix") ? step.number("mix") : 1) / old->percent;
    const double mix = std::round(own * percent * 1e6) / 1e6;
    step.set("mix", mix < 1 ? Value(mix) : Value());
  }
  return chain;
}

}  // namespace warplight
