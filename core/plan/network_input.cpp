#include "core/plan/network_input.h"

#include "core/plan/instruction.h"

namespace warplight {
namespace {

bool is_table_of_floats(const Pass& pass) {
  return pass.segments.size() == 1 && pass.segments.front().table &&
         pass.output().format.depth == Depth::f32;
}

}  // namespace

std::optional<NetworkInput> NetworkInput::of(std::span<const Pass> parts) {
  // Beyond this the separate kernels, which each write whole vectors, are the faster.
  constexpr std::int64_t most_pixels = 1 << 21;
  const Format format = parts.front().input().format;
  NetworkInput work{filter_as<Resize>(parts.front())};
  if (work.resize == nullptr || format.depth != Depth::u8 || format.alpha ||
      std::max(work.resize->across.most_taps(), work.resize->down.most_taps()) > 2)
    return std::nullopt;
  auto next = parts.begin() + 1;
  work.frame = filter_as<Reframe>(*next);
  if (work.frame != nullptr && work.frame->border != Border::zero) return std::nullopt;
  if (work.frame != nullptr) ++next;
  if ((next - 1)->output().size.area() > most_pixels) return std::nullopt;
  if (next != parts.end() && is_table_of_floats(*next)) work.table = &*next++;
  if (next != parts.end()) work.planes = filter_as<Split>(*next);
  if (work.planes != nullptr) ++next;
  return next == parts.end() ? std::optional(work) : std::nullopt;
}

}  // namespace warplight
