#pragma once

#include "core/plan.h"
#include "engine/backends.h"

namespace warplight {

/// The least of the computer's memory, this process's limits and its control group's.
std::size_t host_memory_limit();

/// An Error, which gives both sizes, if `what` needs more than that.
void check_fits_in_memory(std::size_t bytes, std::string_view what);

/// The same for what a plan cannot do without: its source, `results` results, and, unless a GPU
/// holds them, the images between its passes.
void check_fits_in_memory(const Plan& plan, BackendChoice backend, int results = 1);

}  // namespace warplight
