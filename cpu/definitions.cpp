#include "cpu/definitions.h"

#include "cpu/strips.h"

namespace warplight {
namespace {

template <class Kind>
WL_VECTORISED void define(const Kind& filter, const Rows& input, const Rows& output) {
  run_definition(filter, input, output);
}

}  // namespace

void define_filter(const Filter& filter, const Rows& input, const Rows& output) {
  std::visit([&](const auto& kind) { define(kind, input, output); }, filter);
}

}  // namespace warplight
