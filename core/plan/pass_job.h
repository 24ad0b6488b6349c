#pragma once

#include <stop_token>
#include <vector>

#include "core/plan/instruction.h"
#include "core/plan/plan.h"
#include "core/plan/target.h"

namespace warplight {

/// One pass on one region, in the memory of the backend that runs it.
struct PassJob {
  const Pass& pass;
  Rows input;                  ///< Holds at least what the pass needs for the region.
  std::vector<Rows> operands;  ///< One for each stage; without data where it has none.
  Target output;
  std::stop_token stop;

  [[nodiscard]] Instruction instruction(std::size_t stage) const {
    Instruction instruction = pass.stages[stage].instruction();
    instruction.operand = operands[stage];
    return instruction;
  }

  /// The input that the region needs, the second images and the output, each counted once.
  [[nodiscard]] std::size_t bytes_moved() const {
    const Rect region = output.region();
    std::size_t bytes = input.part(pass.needs(region)).bytes() + output.rows.bytes();
    for (const Rows& operand : operands) {
      if (operand.shape.size == input.shape.size) bytes += operand.part(region).bytes();
    }
    return bytes;
  }
};

}  // namespace warplight
