#pragma once

#include <cstdint>

#include "core/chain/chain.h"

// The sliders that a photograph opens with. They hold no state: each reads and writes one parameter
// of one step of the chain, on the whole picture or under a mask.
namespace warplight {

struct Adjustment {
  std::string_view section;
  /// Its label, help, range and unit as they are shown. 0 changes nothing.
  Parameter shown;
  /// Its step as it starts, which changes nothing.
  Step start;
  std::string parameter;
  double per_unit = 1;  ///< What it shows for each unit of the parameter.
  /// The colours, as 0xRRGGBB, that it leads to from left to right, where that helps.
  std::vector<std::uint32_t> ramp = {};
};

/// Its sliders are for the whole picture alone.
constexpr std::string_view lens_section = "Lens";

/// Section by section.
const std::vector<Adjustment>& adjustments();

/// What each slider shows. `mask` is a name, or empty for the whole picture.
std::vector<double> amounts_in(const Chain& chain, std::string_view mask);

/// A step is added at its place if there is none, and removed once it changes nothing.
Chain with_amount(Chain chain, const Adjustment& adjustment, std::string_view mask, double amount);

bool uses_lens_profile(const Chain& chain);
Chain with_lens_profile(Chain chain, bool used);

}  // namespace warplight
