#include "core/plan/filmed_mosaic.h"

#include "core/plan/instruction.h"

namespace warplight {
namespace {

/// Null unless the program has such a stage there.
template <class Op>
const Op* op_at(const Pass& program, std::size_t index) {
  if (index >= program.stages.size()) return nullptr;
  return std::get_if<Op>(std::get_if<PixelOp>(&program.stages[index].computation->work));
}

}  // namespace

std::optional<FilmedMosaic> FilmedMosaic::of(std::span<const Pass> parts) {
  const Pass& program = parts.back();
  const FilmedMosaic work{
      filter_as<DevelopMosaic>(parts.front()), op_at<ApplyCurve>(program, 0),
      op_at<ChangeDepth>(program, 2) != nullptr && program.output().format.depth == Depth::u16};
  const bool is_of_that_kind =
      parts.size() == 2 && work.mosaic != nullptr && work.encoding != nullptr &&
      op_at<FilmCurve>(program, 1) != nullptr && program.stages.size() == (work.rounds ? 3 : 2);
  return is_of_that_kind ? std::optional(work) : std::nullopt;
}

}  // namespace warplight
