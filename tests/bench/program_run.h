#pragma once

#include <string>
#include <vector>

namespace warplight {

/// One run of the real program, from its start to its exit.
struct ProgramRun {
  double ms = 0;
  std::size_t peak_bytes = 0;  ///< Resident in host memory.
  std::string said;            ///< Its standard output and error.
};

/// The `warplight` that is built beside the benchmark.
std::string own_program();

/// An Error unless it succeeds.
ProgramRun run_program(std::vector<std::string> arguments,
                       const std::string& program = own_program());
/// The run of median time among so many.
ProgramRun typical_run(const std::vector<std::string>& arguments, int count = 3,
                       const std::string& program = own_program());

}  // namespace warplight
