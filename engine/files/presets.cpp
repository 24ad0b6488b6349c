#include "engine/files/presets.h"

#include "core/chain/chain_text.h"
#include "core/text.h"
#include "engine/files/chain_file.h"
#include "engine/files/user_folders.h"

namespace warplight {

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = {
#include "presets.inc"
  };
  return all;
}

Chain preset_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) {
    if (preset.name == lower_case(name)) {
      // Its comment says what the preset is for, which is no part of a user's chain.
      const Chain steps = parse_chain(preset.text);
      return {steps.begin(), steps.end()};
    }
    names.push_back(preset.name);
  }
  throw Error(concat("unknown preset ", cite(name), "; choose ", alternatives(names)));
}

Chain built_in_or_saved_preset(std::string_view name) {
  const std::filesystem::path saved =
      xdg_folder("XDG_DATA_HOME", "~/.local/share") / "presets" / concat(name, ".chain");
  std::error_code missing;
  const bool is_built_in = std::ranges::count(presets(), lower_case(name), &Preset::name) > 0;
  return !is_built_in && std::filesystem::exists(saved, missing) ? load_chain(saved)
                                                                 : preset_named(name);
}

}  // namespace warplight
