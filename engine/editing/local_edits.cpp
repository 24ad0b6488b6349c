#include "engine/editing/local_edits.h"

#include <algorithm>

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
#include "engine/editing/geometry.h"
#include "engine/editing/preset_layer.h"
#include "engine/editing/rearranging.h"
#include "engine/editing/step_order.h"

namespace warplight {
namespace {

bool works_under(const Step& step, std::string_view mask) {
  return step.value("mask") == Value(Name{std::string(mask)});
}

/// A mask that is measured on the source would have a hole wherever a spot was healed, and would
/// miss its subject once a lens is corrected.
Chain with_masks_measured_late(Chain chain) {
  std::vector<Value> earlier = {Name{std::string(source_name)}};
  for (const int index : main_line_of(chain)) {
    const std::string_view name = chain[index].operation().name;
    if ((name != "lens" && index != healing_step(chain)) || is_of_preset(chain[index])) continue;
    for (std::size_t i = index + 1; i < chain.size(); ++i) {
      if (!chain[i].operation().makes_mask() ||
          std::ranges::count(earlier, chain[i].value("from")) == 0)
        continue;
      if (!chain[index].has("as"))
        chain[index].set("as", unused_name(chain, name == "lens" ? "corrected" : "healed"));
      chain[i].set("from", chain[index].value("as"));
    }
    if (chain[index].has("as")) earlier.push_back(chain[index].value("as"));
  }
  return chain;
}

}  // namespace

std::vector<std::string> masks_in(const Chain& chain) {
  std::vector<std::string> names;
  for (const Step& step : chain) {
    if (step.operation().makes_mask() && step.has("as") && !is_of_preset(step))
      names.push_back(step.text("as"));
  }
  return names;
}

std::optional<int> mask_step(const Chain& chain, std::string_view mask) {
  const auto found =
      std::ranges::find_if(chain, [name = Value(Name{std::string(mask)})](const Step& step) {
        return step.operation().makes_mask() && step.value("as") == name;
      });
  return found == chain.end() ? std::nullopt : std::optional<int>(found - chain.begin());
}

std::optional<int> healing_step(const Chain& chain) {
  for (const int index : main_line_of(chain)) {
    if (chain[index].operation().name == "heal" && !is_of_preset(chain[index])) return index;
  }
  return std::nullopt;
}

Chain with_local_step(Chain chain, Step step) {
  const std::size_t place =
      step.operation().makes_mask() ? place_for_mask(chain) : place_for(chain, step.operation());
  return with_masks_measured_late(with_step_inserted(std::move(chain), place, std::move(step)));
}

bool is_in_use(const Chain& chain, std::string_view mask) {
  return std::ranges::any_of(chain, [&](const Step& step) { return works_under(step, mask); });
}

Chain without_mask(Chain chain, std::string_view mask) {
  const std::optional<int> maker = mask_step(chain, mask);
  for (auto step = static_cast<int>(chain.size()); step-- > 0;) {
    if (step == maker || works_under(chain[step], mask)) chain = without_step(chain, step);
  }
  return chain;
}

Chain with_mask_tinted(Chain chain, std::string_view mask) {
  const std::optional<int> maker = mask_step(chain, mask);
  if (!maker) return chain;
  Step tint = parse_chain("color-matrix matrix='0.5,0,0,125; 0,0.5,0,15; 0,0,0.5,15'").front();
  tint.set("mask", chain[*maker].value("as"));
  if (Chain moves = geometry_of(chain, *maker); !moves.empty()) {
    tint.set("from", unused_name(chain, "untinted"));
    chain.emplace_back(showing(Unset{})).set("as", tint.value("from"));
    moves.front().set("from", tint.value("mask"));
    tint.set("mask", unused_name(chain, "moved"));
    moves.back().set("as", tint.value("mask"));
    chain.insert(chain.end(), moves.begin(), moves.end());
  }
  chain.push_back(std::move(tint));
  return chain;
}

}  // namespace warplight
