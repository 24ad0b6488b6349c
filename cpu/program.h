#pragma once

#include <map>

#include "core/plan/pass_job.h"

namespace warplight {

/// The tables of recent passes, by the key of their run.
using Tables = std::map<std::string, std::shared_ptr<const void>>;

/// Runs a per-pixel pass. Each instruction is one vectorised loop over a piece of a row that stays
/// in the first-level cache, so the image goes through memory once however long the program is.
void run_program(const PassJob& job, Tables& tables);

}  // namespace warplight
