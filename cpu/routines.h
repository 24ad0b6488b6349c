#pragma once

#include <functional>

#include "cpu/program.h"

// The ways in which `cpu` runs part of a per-pixel program. Those that can run the same instruction
// give the same bits, so that a fused program equals an unfused one.
namespace warplight {

/// What each of a program's inputs and slots holds of the piece at hand.
using Places = std::array<Rows, max_inputs + max_slots>;

/// Turns one piece of a row of packed pixels into another. `from` has no data for a mask's shape.
using Routine = std::function<void(const Rows& from, const Rows& to, const Places& places)>;

/// Any instructions, with each channel in a lane of its own.
Routine planar_routine(std::vector<Instruction> instructions);

/// A colour matrix or a saturation of RGB, with any trip through floats round it. Empty for
/// anything else.
Routine colour_routine(const std::vector<Instruction>& instructions, Format input);

/// A segment that folds into a table.
Routine table_routine(const Pass& pass, const Segment& segment, Tables& tables);

/// One loop over the samples as they lie, for an instruction so cheap that sorting them into planes
/// would take longer than it does. Empty for any other.
Routine sample_routine(const Instruction& instruction, const Stage& stage);

/// OpenCV's own loop, where it is faster than ours. Empty elsewhere.
Routine opencv_routine(const Instruction& instruction, const Shape& input);

}  // namespace warplight
