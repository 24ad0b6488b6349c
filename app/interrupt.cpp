#include "app/interrupt.h"

#include <csignal>
#include <thread>

#include "engine/files/output_file.h"

namespace warplight {

void end_cleanly_on_interrupt(std::function<void()> last_words) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  // A reader that has gone must not end the program in the middle of a file.
  std::signal(SIGPIPE, SIG_IGN);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, last_words = std::move(last_words)] {
    int signal = 0;
    sigwait(&signals, &signal);
    stop_writing_files();
    if (last_words) last_words();
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(signal);
  }).detach();
}

}  // namespace warplight
