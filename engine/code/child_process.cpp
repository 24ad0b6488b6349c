#include "engine/code/child_process.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "core/error.h"
#include "core/on_exit.h"
#include "core/plan/timeline.h"
#include "core/text.h"

namespace warplight {
namespace {

[[noreturn]] void refuse(const std::string& program, int cause) {
  throw Error(concat("cannot start ", program, ": ", std::generic_category().message(cause)),
              Blame::backend);
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command,
                           const std::filesystem::path& folder) {
  const auto owned = [&](int descriptor) {
    FILE* file = fdopen(descriptor, "r+");
    if (file == nullptr) refuse(command.front(), errno);
    return Descriptor(file, std::fclose);
  };
  std::array<int, 2> ends = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_ = owned(ends[0]);
  const Descriptor theirs = owned(ends[1]);
  output_ = owned(memfd_create("warplight-output", MFD_CLOEXEC));

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const OnExit destroying([&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  });
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), stream);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  // It would otherwise inherit the signals that a command blocks.
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> words = command;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  if (const int cause =
          posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), environ))
    refuse(command.front(), cause);
}

ChildProcess::~ChildProcess() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  // Giving a GPU's context back takes a while, which no one need wait for.
  std::thread([id = id_] { waitpid(id, nullptr, 0); }).detach();
}

std::optional<int> ChildProcess::finish(double seconds) {
  shutdown(socket(), SHUT_WR);
  int status = 0;
  for (const double end = now_ms() + 1000 * seconds; waitpid(id_, &status, WNOHANG) == 0;) {
    if (now_ms() > end) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  id_ = 0;
  return status;
}

std::string ChildProcess::output() const {
  constexpr std::size_t longest = 1'000'000;
  std::string text(longest, '\0');
  text.resize(std::max<ssize_t>(pread(fileno(output_.get()), text.data(), longest, 0), 0));
  return text;
}

}  // namespace warplight
