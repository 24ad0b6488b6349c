#pragma once

#include "core/chain/chain.h"

// A preset lies on top of a picture's own edits. Its steps end the chain, and each has a comment
// such as `# preset photo, 60%`, by which it can be weakened or exchanged later.
namespace warplight {

struct AppliedPreset {
  std::string name;
  int percent = 100;  ///< Its strength, from 1 to 100.

  bool operator==(const AppliedPreset&) const = default;
};

bool is_of_preset(const Step& step);
std::optional<AppliedPreset> preset_in(const Chain& chain);

Chain without_preset(Chain chain);
/// In place of any earlier one, at full strength.
Chain with_preset(const Chain& chain, const std::string& name, Chain preset);
/// It scales the `mix` of every step of the preset that keeps the picture in its place.
Chain with_preset_strength(Chain chain, int percent);

}  // namespace warplight
