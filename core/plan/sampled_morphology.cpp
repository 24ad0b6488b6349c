#include "core/plan/sampled_morphology.h"

#include "core/plan/instruction.h"

namespace warplight {
namespace {

/// These bound what a block of the kernel stages.
constexpr int largest_element = 31;
constexpr int largest_step = 16;

template <class Kind>
const Kind* filter_as(const Pass& pass) {
  return std::get_if<Kind>(filter_of(pass));
}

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
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].inputs.size() != 1 || parts[i].prepares() ||
        (i > 0 && parts[i].inputs.front().key != parts[i - 1].key()))
      return std::nullopt;
  }
  const Pass& spreading = parts[parts.size() - 2];
  SampledMorphology work{nullptr, filter_as<Morphology>(spreading),
                         filter_as<Resize>(parts.back())};
  if (work.morphology == nullptr || work.resize == nullptr ||
      spreading.input().format.as_data() != Format{.colour = false} ||
      work.morphology->size > largest_element || work.morphology->border == Border::zero ||
      !skips_pixels(work.resize->across) || !skips_pixels(work.resize->down))
    return std::nullopt;
  if (parts.size() == 2) return work;
  if (!makes_gray_levels(parts.front())) return std::nullopt;
  if (parts.front().segments.back().table) work.table = &parts.front().segments.back();
  return work;
}

void join_sampled_morphology(std::vector<Pass>& passes) {
  const auto has_one_reader = [&](const Pass& pass) {
    return std::ranges::count_if(passes, [&](const Pass& reader) {
             return std::ranges::count(reader.inputs, pass.key(), &Node::key) > 0;
           }) == 1;
  };
  for (std::size_t first = 0; first < passes.size(); ++first) {
    for (const std::size_t count : {3, 2}) {
      if (first + count > passes.size()) continue;
      const std::span parts = std::span(passes).subspan(first, count);
      if (!SampledMorphology::of(parts) ||
          !std::ranges::all_of(parts.first(count - 1), has_one_reader))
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
