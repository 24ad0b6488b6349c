#include "engine/code/fault_guard.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <mutex>

namespace warplight {
namespace {

constexpr int tick = SIGVTALRM;
constexpr long tick_ns = 50'000'000;

/// It is set only while the user's function runs.
constinit thread_local std::atomic<FaultGuard*> running = nullptr;

/// A fault of anything else gets what it would have got without the guard.
std::array<struct sigaction, NSIG> usual_actions;

}  // namespace

FaultGuard::FaultGuard(double seconds, std::stop_token stop)
    : seconds_(seconds), stop_(std::move(stop)), stack_(SIGSTKSZ) {
  static std::once_flag handling;
  std::call_once(handling, [] {
    struct sigaction action {};
    action.sa_sigaction = on_signal;
    // A signal that is not blocked in its handler needs no system call to jump out of it.
    action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK | SA_RESTART;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, tick})
      sigaction(signal, &action, &usual_actions.at(signal));
  });
  sigevent to_this_thread{};
  to_this_thread.sigev_notify = SIGEV_THREAD_ID;
  to_this_thread.sigev_signo = tick;
  to_this_thread._sigev_un._tid = gettid();
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &to_this_thread, &ticker_) != 0)
    throw Error("cannot start the timer that watches the code", Blame::backend);
  const itimerspec pace{{0, tick_ns}, {0, tick_ns}};
  timer_settime(ticker_, 0, &pace, nullptr);
  const stack_t stack{stack_.data(), 0, stack_.size()};
  sigaltstack(&stack, &usual_stack_);
}

FaultGuard::~FaultGuard() {
  timer_delete(ticker_);
  sigaltstack(&usual_stack_, nullptr);
}

void FaultGuard::on_signal(int signal, siginfo_t* cause, void* context) {
  FaultGuard* guard = running.load(std::memory_order_relaxed);
  const bool is_own_tick = signal == tick && cause->si_code == SI_TIMER;
  if (guard == nullptr || (signal == tick && !is_own_tick)) {
    // A program that links the library may have a handler of its own.
    const struct sigaction& usual = usual_actions[signal];
    const bool has_handler = usual.sa_handler != SIG_DFL && usual.sa_handler != SIG_IGN;
    if (has_handler && !is_own_tick)
      return (usual.sa_flags & SA_SIGINFO) != 0 ? usual.sa_sigaction(signal, cause, context)
                                                : usual.sa_handler(signal);
    if (signal == tick) return;
    sigaction(signal, &usual_actions[signal], nullptr);
    // A fault happens again when this returns. A signal that was sent does not.
    if (cause->si_code <= 0) raise(signal);
    return;
  }
  if (signal == tick) {
    const int whole_ticks = guard->ticks_;
    guard->ticks_ = whole_ticks + 1;
    if (whole_ticks * 1e-9 * tick_ns < guard->seconds_ && !guard->stop_.stop_requested()) return;
  }
  running.store(nullptr, std::memory_order_relaxed);
  siglongjmp(guard->way_out_, signal);
}

int FaultGuard::run(const HostFunction& function, const PixelTile& tile) {
  const int signal = sigsetjmp(way_out_, 0);
  if (signal == 0) {
    ticks_ = 0;
    running.store(this, std::memory_order_release);
    const int reach = function(tile);
    running.store(nullptr, std::memory_order_release);
    return reach;
  }
  throw_if_stopped(stop_);
  const std::string place = concat("between the pixels ", tile.left, ",", tile.top, " and ",
                                   tile.left + tile.columns - 1, ",", tile.top + tile.rows - 1);
  if (signal == tick)
    throw Error(concat("it was stopped after ", seconds_, " s, ", place,
                       "; look for a loop that never ends, or raise timeout="));
  throw Error(concat("it crashed ", place, ": ",
                     signal == SIGFPE ? "it divides a whole number by zero" : sigdescr_np(signal)));
}

}  // namespace warplight
