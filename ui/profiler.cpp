#include "ui/profiler.h"

#include "engine/profile.h"

namespace warplight {
namespace {

constexpr int settling_ms = 400;
constexpr double sampling_budget_ms = 1000;

}  // namespace

Profiler::Profiler(const Processing& processing) : processing_(processing) {
  // The GPU's figures mean little without the CPU's beside them, which `auto` adds.
  if (processing_.backend == BackendKind::cuda) processing_.backend.reset();
  pool_.setMaxThreadCount(1);
  settling_.setSingleShot(true);
  settling_.setInterval(settling_ms);
  connect(&settling_, &QTimer::timeout, this, &Profiler::start);
}

Profiler::~Profiler() { stop_.request_stop(); }

void Profiler::schedule(const Frame& frame) {
  edit_ = frame.edit;
  device_ = frame.route.device;
  settling_.start();
}

void Profiler::cancel() {
  settling_.stop();
  stop_.request_stop();
  emit outdated();
}

void Profiler::start() {
  stop_ = {};
  const ProfileOptions options{.backend = processing_.backend,
                               .sharing = {{device_}, processing_.background_budget()},
                               .fusion = processing_.fusion,
                               .budget_ms = sampling_budget_ms};
  pool_.start([this, options, edit = std::exchange(edit_, {}), stop = stop_.get_token()] {
    // The token is read on the window's thread, where an edit may overtake a finished result.
    const auto report = [&](auto signal, auto value) {
      QMetaObject::invokeMethod(this, [this, stop, signal, value = std::move(value)] {
        if (!stop.stop_requested()) emit(this->*signal)(value);
      });
    };
    try {
      throw_if_stopped(stop);
      report(&Profiler::finished, profile_chain(edit.source, edit.chain, options, stop));
    } catch (const std::exception& error) {
      report(&Profiler::failed, QString(error.what()));
    }
  });
  emit started();
}

}  // namespace warplight
