#pragma once

#include "engine/run/file_run.h"

namespace warplight {

/// Whether that would gain time on `cpu`, and give the same file.
bool can_overlap(const FileJob& job);

/// Decodes, runs and encodes at once, each on a thread of its own and each a strip behind the one
/// before. The job's source gets its file's metadata. Returns what `save_image` does.
std::vector<std::string> run_overlapped(FileJob& job, Streamer& streamer);

}  // namespace warplight
