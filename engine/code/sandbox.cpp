#include "engine/code/sandbox.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/wait.h>

#include <cstring>

#include "core/plan/timeline.h"
#include "core/text.h"
#include "sandbox/channel.h"

namespace warplight {
namespace {

/// For all that the child does besides running the code.
constexpr double own_seconds = 60;

}  // namespace

std::string Sandbox::usual_program() {
  namespace fs = std::filesystem;
  // This code lies in the shared library, or else in a program, whose name here is empty.
  Dl_info unused{};
  link_map* module = nullptr;
  dladdr1(&own_seconds, &unused, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  const fs::path folder =
      fs::weakly_canonical(*module->l_name != 0 ? module->l_name : "/proc/self/exe").parent_path();
  const fs::path beside = folder / "warplight-sandbox";
  return fs::exists(beside)
             ? beside
             : (folder / WARPLIGHT_TO_PROGRAMS / beside.filename()).lexically_normal();
}

template <class Answer, class Trial>
Answer Sandbox::ask(Request request, const Trial& trial, double seconds,
                    const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  if (!child_) child_.emplace(command_);
  bool is_running = false;
  double since_ms = now_ms();
  Channel channel(child_->socket(), [&] {
    const bool is_late = now_ms() - since_ms > 1000 * (is_running ? seconds : own_seconds);
    if (!is_late && !(is_running && stop.stop_requested())) return;
    child_.reset();
    throw_if_stopped(stop);
    if (!is_running)
      throw Error("the child process that checks it does not answer", Blame::backend);
    throw CodeFailure(concat("it was stopped after ", seconds,
                             " s; look for a loop that never ends, or raise timeout="));
  });
  try {
    channel.send(request, trial);
    Reply reply = Reply::ended;
    while ((reply = channel.receive<Reply>()) == Reply::started || reply == Reply::ended) {
      is_running = reply == Reply::started;
      since_ms = now_ms();
    }
    if (reply == Reply::answer) return channel.receive<Answer>();
    const auto cause = channel.receive<std::string>();
    if (reply == Reply::refusal) throw CodeFailure("it cannot be launched: " + cause);
    child_->finish(own_seconds);
    last_output_ = child_->output();
    child_.reset();
    if (is_running) throw CodeFailure("it crashed: " + cause);
    throw Error(cause, Blame::backend);
  } catch (const ChannelClosed&) {
    report_death(is_running);
  }
}

void Sandbox::report_death(bool was_running) {
  const int status = child_->finish(1).value_or(SIGKILL);
  last_output_ = child_->output();
  child_.reset();
  const std::string how = WIFSIGNALED(status) ? concat("signal ", WTERMSIG(status), " (",
                                                       sigdescr_np(WTERMSIG(status)) != nullptr
                                                           ? sigdescr_np(WTERMSIG(status))
                                                           : "unknown",
                                                       ")")
                                              : concat("status ", WEXITSTATUS(status));
  if (was_running) throw CodeFailure(concat("it crashed: its child process ended with ", how));
  throw Error(concat("the child process that checks it ended with ", how,
                     last_output_.empty() ? "" : ": ", split(last_output_ + '\n', '\n').front()),
              Blame::backend);
}

int Sandbox::reach_of(const PixelTrial& trial, double seconds) {
  return ask<int>(Request::pixel_function, trial, seconds, {});
}

Observation Sandbox::observe(const KernelTrial& trial, double seconds,
                             const std::stop_token& stop) {
  return ask<Observation>(Request::kernel, trial, seconds, stop);
}

std::string Sandbox::close() {
  const std::scoped_lock lock(mutex_);
  if (child_) {
    child_->finish(own_seconds);
    last_output_ = child_->output();
    child_.reset();
  }
  return last_output_;
}

}  // namespace warplight
