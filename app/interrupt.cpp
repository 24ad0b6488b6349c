#include "app/interrupt.h"

#include <array>
#include <csignal>
#include <mutex>
#include <thread>

#include "app/command.h"
#include "engine/files/output_file.h"

namespace warplight {
namespace {

/// Like the signals, it is the whole process's.
struct Rescue {
  std::mutex mutex;
  std::function<void()> work;
} rescue;

void set_rescue(std::function<void()> work) {
  const std::scoped_lock lock(rescue.mutex);
  rescue.work = std::move(work);
}

pthread_t waiter;

/// A library may have started threads before `main`, as OpenBLAS does, and they block nothing.
void pass_to_waiter(int signal) { pthread_kill(waiter, signal); }

}  // namespace

std::shared_ptr<void> before_interrupting(std::function<void()> work) {
  set_rescue(std::move(work));
  return {nullptr, [](void* /*nothing*/) { set_rescue({}); }};
}

void end_cleanly_on_interrupt(std::function<void()> last_words) {
  constexpr std::array endings = {SIGINT, SIGTERM, SIGHUP};
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : endings) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  // A reader that has gone must not end the program in the middle of a file.
  std::signal(SIGPIPE, SIG_IGN);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread waiting([signals, last_words = std::move(last_words)] {
    int signal = 0;
    sigwait(&signals, &signal);
    const std::scoped_lock lock(rescue.mutex);
    try {
      if (rescue.work) rescue.work();
    } catch (const Error& error) {
      say(error.what());
    }
    stop_writing_files();
    if (last_words) last_words();
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(signal);
  });
  waiter = waiting.native_handle();
  waiting.detach();
  for (const int signal : endings) {
    if (sigismember(&signals, signal) == 1) std::signal(signal, pass_to_waiter);
  }
}

}  // namespace warplight
