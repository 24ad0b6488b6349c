#include "bench/program_run.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "bench/peak.h"
#include "core/error.h"
#include "core/plan/timeline.h"
#include "core/text.h"
#include "support/scratch_folder.h"

namespace warplight {

std::string own_program() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("warplight");
}

ProgramRun run_program(std::vector<std::string> arguments, const std::string& program) {
  const ScratchFolder logs;
  arguments.insert(arguments.begin(), program);
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (logs / "said").c_str(),
                                   O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  const double start = now_ms();
  pid_t child = 0;
  int status = posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0) throw Error(concat("cannot start ", arguments.front()));

  // The peak that wait4 reports would include this process's own.
  const Peak resident([child] {
    std::size_t pages = 0;
    std::ifstream(concat("/proc/", child, "/statm")) >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE);
  });
  waitpid(child, &status, 0);
  const double end = now_ms();
  if (status != 0) throw Error(logs.read("said"));
  return {end - start, resident.so_far(), logs.read("said")};
}

ProgramRun typical_run(const std::vector<std::string>& arguments, int count,
                       const std::string& program) {
  std::vector<ProgramRun> runs(count);
  for (ProgramRun& run : runs) run = run_program(arguments, program);
  std::ranges::sort(runs, {}, &ProgramRun::ms);
  return runs[runs.size() / 2];
}

}  // namespace warplight
