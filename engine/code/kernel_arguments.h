#pragma once

#include "engine/code/kernel_source.h"

namespace warplight {

/// What each of a kernel's parameters is given, as `args=` has it: `in`, `out`, `inout`, a list in
/// square brackets, or arithmetic. Without that, they are guessed from the parameters' names and
/// types, and it is an Error if one is in doubt.
std::vector<std::string> arguments_of(const Step& step,
                                      const std::vector<KernelParameter>& parameters);

/// The one that gives `argument` to `parameter`.
KernelArgument encoded_argument(const std::string& argument, const KernelParameter& parameter,
                                const Variables& variables);

}  // namespace warplight
