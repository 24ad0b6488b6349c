#include <unistd.h>

#include "kernels/runtime/borrowing.h"
#include "library/runs.h"
#include "library/views.h"

namespace warplight {

BackendChoice choice_of(wl::Backend backend) {
  constexpr std::array<BackendChoice, 4> choices = {std::nullopt, BackendKind::cuda,
                                                    BackendKind::cpu, BackendKind::reference};
  return choices.at(static_cast<std::size_t>(backend));
}

HostRuns::HostRuns() : process_(getpid()) {}

HostRuns::~HostRuns() {
  if (process_ != getpid()) static_cast<void>(streamers_.release());  // NOLINT(*-return-value)
}

HostRuns::Streamers& HostRuns::own_streamers() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(process_, getpid()) != getpid()) {
    static_cast<void>(streamers_.release());  // NOLINT(*-return-value)
    streamers_ = std::make_unique<Streamers>();
  }
  return *streamers_;
}

Timeline HostRuns::render(const Pipeline& pipeline, const Rows& result, BackendChoice choice) {
  const std::shared_ptr<void> context = allows_gpu(choice) ? keep_context() : nullptr;
  const int device = allows_gpu(choice) ? current_device() : 0;
  const auto open = [&] { return choose_streamer(choice, {.devices = {device}}).opened; };
  return own_streamers().use({choice, device}, open, [&](Streamer& streamer) {
    if (!choice && has_stand_in(pipeline.plan, streamer.backend().kind())) {
      throw Error(
          "your kernel needs a GPU, and none can be used; name the backend cpu to run its like= in "
          "its place",
          Blame::backend);
    }
    return streamer.render(pipeline, result);
  });
}

std::vector<Finding> HostRuns::run(const Call& call) {
  const std::optional<Rows> planes = as_stacked_planes(call.output);
  const auto planned = call.plan(planes.has_value());
  const auto take = [&](const wl::ConstView& view) {
    return image_of(view, !overlap(view, call.output));
  };
  Pipeline pipeline{take(call.input), planned->plan};
  for (const auto& [name, view] : call.options.images) {
    for (Source& source : pipeline.plan.sources) {
      if (source.node.key == given_key(lower_case(name))) source.image = take(view);
    }
  }
  std::optional<Rows> direct = planes ? planes : as_rows(call.output);
  if (direct) direct->shape = pipeline.plan.output();
  const Image between = direct ? Image() : Image(pipeline.plan.output());

  const BackendChoice asked = choice_of(call.options.backend);
  const Rows result = direct.value_or(between.rows());
  Timeline timeline;
  try {
    timeline = render(pipeline, result, asked || planned->suits_gpu ? asked : BackendKind::cpu);
  } catch (const OutOfMemory&) {
    // The GPU is shared with whatever else the program does.
    if (asked || has_stand_in(pipeline.plan, BackendKind::cpu)) throw;
    timeline = render(pipeline, result, BackendKind::cpu);
  }
  if (!direct) repack_on_host(out_of_rows(between.rows(), call.output));
  return std::move(timeline.findings);
}

}  // namespace warplight
