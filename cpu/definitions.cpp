#include "cpu/definitions.h"

#include "cpu/strips.h"

namespace warplight {
namespace {

template <class Kind>
WL_VECTORISED void define(const Kind& filter, const Rows& input, const Rows& output) {
  run_definition(filter, input, output);
}

}  // namespace

std::optional<float> define_filter(const Filter& filter, const Rows& input, const Target& output,
                                   const OverStrips& over_strips) {
  const auto run = [&]<class Kind>(const Kind& kind) -> std::optional<float> {
    if constexpr (std::is_base_of_v<Gathering, Kind>) {
      if (kind.task == Task::count) {
        kind.count(input, output.region(), output.counts, over_strips);
        return std::nullopt;
      }
    }
    if constexpr (std::is_base_of_v<WholeImage, Kind>) {
      return kind.define(input, output.rows, over_strips);
    } else {
      define(kind, input, output.rows);
      return std::nullopt;
    }
  };
  return std::visit(run, filter);
}

}  // namespace warplight
