#include "engine/checking/code_timer.h"

#include "core/code/user_code.h"
#include "core/plan/pass_job.h"
#include "kernels/probes/trials.h"
#include "kernels/runtime/device.h"

namespace warplight {

CodeTimer::CodeTimer(int device, std::stop_token stop)
    : gpu_{device, cuda_status(device).capability},
      stop_(std::move(stop)),
      workspace_(make_backend(BackendKind::cuda, device), Workspace::Keep::packed_source) {
  empty_span_ms_ = sample([&] { return empty_span_ms(workspace_.backend()); }).median;
}

Figure CodeTimer::sample(const std::function<double()>& run) {
  constexpr StoppingRule rule{.budget_ms = 300, .fewest_to_be_steady = 40};
  Samples samples;
  run();
  for (const double start = now_ms(); !rule.is_met(samples, now_ms() - start);) {
    throw_if_stopped(stop_);
    // The second time keeps the device busy while the host launches what is timed.
    workspace_.backend().evict_cache();
    workspace_.backend().evict_cache();
    samples.add(run());
  }
  return Figure(samples);
}

double CodeTimer::kernels_ms(const Timeline& timeline) const {
  // The events' own time varies, and may be more than all of a tiny kernel's span.
  constexpr double least_ms = 0.001;
  return std::max(
      timeline.total_ms(SpanKind::kernel) - timeline.count(SpanKind::kernel) * empty_span_ms_,
      least_ms);
}

Figure CodeTimer::copy_time(std::size_t bytes) {
  if (copies_.contains(bytes)) return copies_.at(bytes);
  floor_trials(workspace_.backend(), bytes / 2, [&](const Trial& trial) {
    if (trial.bytes > 0)
      copies_[bytes] = sample([&] {
        return kernels_ms({{{.name = {}, .end_ms = trial.run()}}, {}});
      });
  });
  return copies_.at(bytes);
}

CodeTimes CodeTimer::time(const Pass& pass, const std::vector<Image>& inputs,
                          const std::optional<Plan>& like, std::optional<KernelCall>& call) {
  Backend& backend = workspace_.backend();
  const OwnedRows output = backend.allocate(pass.output(), pass.output().bounds());
  std::vector<OwnedRows> uploaded;
  PassJob job{pass, {}, {}, backend.target_for(output), stop_};
  for (const Image& input : inputs) {
    Rows& rows = uploaded.empty() ? job.input : job.others.emplace_back();
    rows =
        uploaded.emplace_back(backend.unpack(backend.upload(input, input.shape().bounds()))).rows;
  }
  call = user_routine_of(pass)->call_for(job, gpu_);
  CodeTimes times;
  times.bytes = call->buffers
                    ? call->buffers->input.pixel_bytes() + call->buffers->output.pixel_bytes()
                    : job.bytes_moved();
  times.own = sample([&] {
    backend.run(job);
    return kernels_ms(backend.finish());
  });
  times.occupancy = occupancy_of(*call, gpu_.device);
  times.copy = copy_time(times.bytes);
  if (!like) return times;
  workspace_.set_resident_source(uploaded.front());
  times.like = sample([&] { return kernels_ms(workspace_.render(*like, job.output, stop_)); });
  return times;
}

}  // namespace warplight
