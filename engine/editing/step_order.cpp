#include "engine/editing/step_order.h"

#include <algorithm>

#include "engine/editing/geometry.h"
#include "engine/editing/preset_layer.h"

namespace warplight {
namespace {

constexpr std::string_view local = "under a mask";
constexpr std::string_view framing = "framing";
constexpr auto order = std::to_array<std::string_view>(
    {"develop",    "denoise", "lens", "sharpen", "heal",     "clone",    "white-balance",
     "exposure",   "dehaze",  "tone", "curves",  "hsl",      "vibrance", "saturation",
     "monochrome", "grade",   local,  framing,   "vignette", "grain"});

/// What has no place in the order comes last, and so no step is put after it.
std::ptrdiff_t rank_of(std::string_view name) {
  return std::ranges::find(order, name) - order.begin();
}

std::size_t place_of(const Chain& chain, std::string_view name, bool before_framing) {
  const int first = before_framing ? first_to_draw_on(chain) : 0;
  std::size_t place = first;
  for (const int index : main_line_of(chain)) {
    if (index < first) continue;
    const Step& step = chain[index];
    if (is_of_preset(step) || (before_framing && is_geometry(step))) break;
    const std::string_view kind = is_geometry(step) && step.operation().name != "lens" ? framing
                                  : step.has("mask")                                   ? local
                                                     : step.operation().name;
    if (rank_of(kind) <= rank_of(name)) place = index + 1;
  }
  return place;
}

}  // namespace

std::size_t place_for(const Chain& chain, const Operation& operation) {
  return place_of(chain, operation.name, operation.group == Group::retouching);
}

std::size_t place_under_mask(const Chain& chain, const Operation& operation, int maker) {
  std::size_t place = maker + 1;
  for (const int index : main_line_of(chain)) {
    const Step& step = chain[index];
    if (step.value("mask") == chain[maker].value("as") &&
        rank_of(step.operation().name) <= rank_of(operation.name))
      place = index + 1;
  }
  return place;
}

bool precedes_framing(const Step& step) {
  return !is_of_preset(step) && rank_of(step.operation().name) < rank_of(framing);
}

std::size_t place_for_mask(const Chain& chain) {
  std::size_t place = place_of(chain, local, true);
  while (place < chain.size() && chain[place].operation().makes_mask() &&
         !is_of_preset(chain[place]))
    ++place;
  return place;
}

}  // namespace warplight
