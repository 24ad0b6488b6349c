#pragma once

#include "core/plan/plan.h"
#include "engine/run/backends.h"

namespace warplight {

/// The least of the computer's memory, this process's limits and its control group's.
std::size_t host_memory_limit();

/// For the start of a program. malloc reserves 64 MB of addresses for each thread, which under
/// `ulimit -v` would leave none for the image.
void fit_allocator_to_limit();

/// Each thread's heap keeps what it has freed, and images of ever new sizes leave it full of holes.
/// This gives their pages back to the system.
void return_free_memory();

/// An Error, which gives both sizes, if `what` needs more than that.
void check_fits_in_memory(std::size_t bytes, std::string_view what);

/// An Error unless the process could take that much more right now, with some to spare. GLib and
/// the codecs end the program when they cannot, so this is asked just before they run.
void check_room_for_codec(std::size_t bytes, std::string_view what);

/// An Error if the limit is less than what a plan cannot do without: its source, `results` results,
/// and, unless a GPU holds them, the images between its passes.
void check_fits_in_memory(const Plan& plan, BackendChoice backend, int results = 1);

/// The most that a run on the host holds at once, besides its sources and its result.
std::size_t bytes_between_passes(const Plan& plan);

}  // namespace warplight
