#include "core/plan/sampled_morphology.h"

#include "core/plan/instruction.h"

namespace warplight {
namespace {

/// These bound what a block of the kernel stages.
constexpr int largest_element = 31;
constexpr int largest_step = 16;

bool skips_pixels(const ResizeAxis& axis) {
  return axis.most_taps() <= 2 && axis.from >= 2 * std::int64_t{axis.to} &&
         axis.from <= largest_step * std::int64_t{axis.to};
}

/// Whether it is a conversion to gray, a table, or the first and then the second.
bool makes_gray_levels(const Pass& pass) {
  const Format format = pass.input().format;
  if (pass.segments.empty() || format.depth != Depth::u8 || format.alpha) return false;
  const bool converts = std::holds_alternative<Gray>(pass.stages.front().instruction().op);
  if (converts != format.colour) return false;
  const std::size_t tables = pass.segments.size() - (converts ? 1 : 0);
  return tables == 0 || (tables == 1 && pass.segments.back().table);
}

}  // namespace

std::optional<SampledMorphology> SampledMorphology::of(std::span<const Pass> parts) {
  if (parts.size() > 3) return std::nullopt;
  const Pass& spreading = parts[parts.size() - 2];
  SampledMorphology work{nullptr, filter_as<Morphology>(spreading),
                         filter_as<Resize>(parts.back())};
  if (work.morphology == nullptr || work.resize == nullptr ||
      spreading.input().format.as_data() != Format{.colour = false} ||
      work.morphology->element == Morphology::Element::drawn ||
      work.morphology->size.width != work.morphology->size.height ||
      work.morphology->size.width > largest_element || work.morphology->border == Border::zero ||
      !skips_pixels(work.resize->across) || !skips_pixels(work.resize->down))
    return std::nullopt;
  if (parts.size() == 2) return work;
  if (!makes_gray_levels(parts.front())) return std::nullopt;
  if (parts.front().segments.back().table) work.table = &parts.front().segments.back();
  return work;
}

}  // namespace warplight
