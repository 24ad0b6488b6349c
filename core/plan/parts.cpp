#include "core/plan/parts.h"

#include "core/plan/filmed_mosaic.h"
#include "core/plan/network_input.h"
#include "core/plan/sampled_morphology.h"

namespace warplight {
namespace {

/// Whether each reads just the one before it, and no other pass does.
bool is_line(std::span<const Pass> parts, const std::vector<Pass>& all) {
  const auto readers_of = [&](const Pass& pass) {
    return std::ranges::count_if(all, [&](const Pass& reader) {
      return std::ranges::count(reader.inputs, pass.key(), &Node::key) > 0;
    });
  };
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].inputs.size() != 1 || parts[i].prepares()) return false;
    if (i > 0 &&
        (parts[i].inputs.front().key != parts[i - 1].key() || readers_of(parts[i - 1]) > 1))
      return false;
  }
  return true;
}

}  // namespace

void join_parts(std::vector<Pass>& passes) {
  for (std::size_t first = 0; first < passes.size(); ++first) {
    for (const std::size_t count : {4, 3, 2}) {
      if (first + count > passes.size()) continue;
      const std::span parts = std::span(passes).subspan(first, count);
      if (!(SampledMorphology::of(parts) || NetworkInput::of(parts) || FilmedMosaic::of(parts)) ||
          !is_line(parts, passes))
        continue;
      Pass joined{parts.front().inputs, {}, {}, {parts.begin(), parts.end()}};
      for (const Pass& part : parts)
        std::ranges::copy(part.stages, std::back_inserter(joined.stages));
      const auto place = passes.begin() + static_cast<std::ptrdiff_t>(first);
      *place = std::move(joined);
      passes.erase(place + 1, place + static_cast<std::ptrdiff_t>(count));
      break;
    }
  }
}

}  // namespace warplight
