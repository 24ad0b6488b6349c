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
  /// The pass's first input, and then the rest. Each holds at least what the region needs.
  Rows input;
  std::vector<Rows> others;
  Target output;
  std::stop_token stop;

  [[nodiscard]] const Rows& input_at(std::size_t index) const {
    return index == 0 ? input : others.at(index - 1);
  }

  [[nodiscard]] Instruction instruction(std::size_t stage) const {
    Instruction instruction = pass.stages[stage].instruction();
    if (!pass.stages[stage].looks_up(1)) return instruction;
    const Rows& rows = input_at(std::exchange(instruction.wiring.others[0], Wiring::none));
    instruction.table = {reinterpret_cast<const float*>(rows.data),
                         static_cast<int>(rows.pitch / 4), rows.channels, rows.window.x,
                         rows.window.y};
    return instruction;
  }

  /// What the region needs of each input, and the output, each counted once.
  [[nodiscard]] std::size_t bytes_moved() const {
    std::size_t bytes = output.rows.bytes();
    for (std::size_t i = 0; i < pass.inputs.size(); ++i)
      bytes += input_at(i).part(pass.needs(output.region(), i)).bytes();
    return bytes;
  }
};

}  // namespace warplight
