#include "cpu/definitions.h"

#include "core/plan/instruction.h"
#include "cpu/strips.h"

namespace warplight {
namespace {

template <class Kind>
WL_VECTORISED void define(const Kind& filter, const Rows& input, const Rows& output) {
  run_definition(filter, input, output);
}

}  // namespace

std::optional<Finding> define_filter(const PassJob& job, Rect part, const OverStrips& over_strips) {
  const Target output = job.output.part(part);
  const int step = job.pass.stages.front().step;
  const auto run = [&]<class Kind>(const Kind& unbound) -> std::optional<Finding> {
    const Kind& kind = beside(unbound, job.others);
    if constexpr (std::is_base_of_v<Gathering, Kind>) {
      if (kind.task == Task::count) {
        kind.count(job.input, part, output.counts, over_strips);
        return std::nullopt;
      }
    }
    if constexpr (std::is_base_of_v<WholeImage, Kind>) {
      const auto whole = [&] { return kind.define(job.input, output.rows, over_strips); };
      if constexpr (std::is_void_v<decltype(whole())>) {
        whole();
      } else if (auto found = std::optional(whole())) {
        return finding_of(step, std::move(*found));
      }
    } else if constexpr (!std::is_same_v<Kind, UserFilter>) {
      define(kind, job.input, output.rows);
    }
    return std::nullopt;
  };
  return std::visit(run, *filter_of(job.pass));
}

void define_stoppably(const PassJob& job, Rect part) {
  // No definition reads its window's samples more than a few times over.
  constexpr std::int64_t samples_in_a_piece = std::int64_t{1} << 23;
  constexpr std::int64_t narrowest = 256;
  const Rect middle{part.x + part.width / 2, part.y + part.height / 2, 1, 1};
  const Rect reach =
      std::visit([&](const auto& kind) { return kind.needs(middle); }, *filter_of(job.pass));
  const bool counts = job.output.kind == Target::Kind::counts;
  const std::int64_t pixels =
      counts ? part.size().area()
             : samples_in_a_piece / std::max<std::int64_t>(reach.size().area(), 1);
  const auto width = static_cast<int>(std::min<std::int64_t>(
      std::max({pixels, narrowest, std::int64_t{4} * reach.width}), part.width));
  const auto height = static_cast<int>(std::clamp<std::int64_t>(pixels / width, 1, part.height));
  for (int y = part.y; y < part.bottom(); y += height) {
    for (int x = part.x; x < part.right() && !job.stop.stop_requested(); x += width) {
      define_filter(job, part.overlap({x, y, width, height}));
    }
  }
}

}  // namespace warplight
