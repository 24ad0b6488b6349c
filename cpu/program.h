#pragma once

#include "core/pass_job.h"

namespace warplight {

/// Runs a per-pixel pass. Each instruction is one vectorised loop over a piece of a row that stays
/// in the first-level cache, so the image goes through memory once however long the program is.
void run_program(const PassJob& job);

}  // namespace warplight
