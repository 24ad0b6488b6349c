#pragma once

#include <string_view>
#include <vector>

#include "core/chain/chain.h"

// The built-in presets are compiled in from resources/presets.
namespace warplight {

struct Preset {
  std::string_view name;
  std::string_view text;
};

const std::vector<Preset>& presets();
/// The Error for an unknown name lists the presets.
Chain preset_named(std::string_view name);
/// Where no built-in preset has that name, it is one that was saved in the editor.
Chain built_in_or_saved_preset(std::string_view name);

}  // namespace warplight
