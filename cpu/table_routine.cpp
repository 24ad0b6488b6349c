#include "core/plan/program.h"
#include "cpu/alpha.h"
#include "cpu/routines.h"
#include "cpu/shuffles.h"

namespace warplight {
namespace {

template <class Sample>
constexpr std::size_t entries = std::size_t{1} << (8 * sizeof(Sample));

template <class Sample>
void look_up_alike(const Sample* __restrict table, const Rows& from, const Rows& to) {
  const auto* __restrict in = reinterpret_cast<const Sample*>(from.data);
  auto* __restrict out = reinterpret_cast<Sample*>(to.data);
  const int samples = from.window.width * from.channels;
  int i = 0;
  if constexpr (sizeof(Sample) == 1) i = shuffle_look_up(table, in, samples, out);
  for (; i < samples; ++i) out[i] = table[in[i]];
}

template <class In, class Out>
void look_up_colours(const Out* __restrict table, const Rows& from, const Rows& to) {
  const auto* __restrict in = reinterpret_cast<const In*>(from.data);
  auto* __restrict out = reinterpret_cast<Out*>(to.data);
  const std::size_t channels = from.channels;
  const std::size_t samples = from.window.width * channels;
  const ChangeDepth change = ChangeDepth::between(depth_of<In>, depth_of<Out>);
  for (std::size_t i = 0; i < samples; i += channels) {
    out[i] = table[in[i]];
    if (channels == 1) continue;
    out[i + 1] = table[entries<In> + in[i + 1]];
    out[i + 2] = table[2 * entries<In> + in[i + 2]];
    if (channels == 3) continue;
    if constexpr (std::is_same_v<In, Out>) {
      out[i + 3] = in[i + 3];
    } else {
      out[i + 3] = change.alpha(in[i + 3]);
    }
  }
}

template <class In, class Out>
Routine routine_for(const Pass& pass, const Segment& segment, std::shared_ptr<const void>& kept) {
  const int colours = pass.stages[segment.first].input.format.channels() == 1 ? 1 : 3;
  if (!kept) kept = std::make_shared<std::vector<Out>>(tabulate<Out>(pass, segment, colours));
  const auto table = std::static_pointer_cast<const std::vector<Out>>(kept);
  if constexpr (std::is_same_v<In, Out>) {
    if (std::equal(table->begin() + entries<In>, table->end(), table->begin())) {
      return [table](const Rows& from, const Rows& to, const Places& /*places*/) {
        look_up_alike(table->data(), from, to);
        restore_alpha(from, to);
      };
    }
  }
  return [table](const Rows& from, const Rows& to, const Places& /*places*/) {
    look_up_colours<In>(table->data(), from, to);
  };
}

}  // namespace

Routine table_routine(const Pass& pass, const Segment& segment, Tables& tables) {
  constexpr std::size_t most_kept = 32;
  if (tables.size() > most_kept) tables.clear();
  std::shared_ptr<const void>& kept = tables[pass.table_key(segment)];
  const auto from = [&]<class In>(In /*sample*/) {
    return pass.last_of(segment).output.format.depth == Depth::f32
               ? routine_for<In, float>(pass, segment, kept)
               : routine_for<In, In>(pass, segment, kept);
  };
  return pass.stages[segment.first].input.format.depth == Depth::u8 ? from(std::uint8_t{})
                                                                    : from(std::uint16_t{});
}

}  // namespace warplight
