#include "engine/run/streamer.h"

#include <numeric>

#include "core/code/user_code.h"
#include "core/plan/gathering.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

bool shrinks(const Pass& pass) {
  return !pass.measures() && pass.output().size.area() * 4 <= pass.input().size.area();
}

/// Makes a source of the result that has that key, and drops the passes that only it needed.
void substitute(Pipeline& pipeline, Key key, const Image& result) {
  Plan& plan = pipeline.plan;
  if (key == plan.key()) {
    pipeline = {result, plan_chain({}, result.shape())};
    return;
  }
  std::erase_if(plan.passes, [&](const Pass& pass) { return pass.key() == key; });
  plan.sources.push_back({{key, result.shape()}, result});
  plan = plan.pruned();
  if (plan.sources.back().node.key != key || plan.needs(plan.output().bounds()).size().area() > 0)
    return;
  // Strips are cut and staged to suit the first source, so that is one which is read.
  plan.sources.front() = {plan.sources.back().node};
  plan.sources.pop_back();
  pipeline.source = result;
}

}  // namespace

std::vector<Processor> processors_for(BackendKind kind, const GpuOptions& gpu_options) {
  if (kind != BackendKind::cuda) return {{[kind] { return make_backend(kind); }}};
  std::vector<int> devices = gpu_options.devices;
  if (devices.empty()) {
    // With none, opening the first says why.
    devices.resize(std::max(cuda_device_count(), 1));
    std::iota(devices.begin(), devices.end(), 0);
  }
  // A number that names no card is a slip, and is not dropped. Opening it throws the reason.
  const int highest = std::ranges::max(devices);
  if (highest > 0 && highest >= cuda_device_count()) make_cuda_backend(highest);
  std::vector<Processor> processors;
  processors.reserve(devices.size());
  for (const int device : devices) {
    processors.push_back({[device] { return make_cuda_backend(device); }, device,
                          gpu_options.gpu_memory, gpu_options.most_threads});
  }
  return processors;
}

Timeline Streamer::render(const Pipeline& pipeline, const Rows& result, const std::stop_token& stop,
                          int strips) {
  const Scheduler::Job job{pipeline.source, pipeline.plan, Target::host(result)};
  const std::vector<Pass>& passes = pipeline.plan.passes;
  // After a strong shrink a small halo stands for much of the source, and no piece would fit.
  const auto shrink = std::ranges::find_if(passes.begin(), passes.end() - 1, shrinks);
  if (shrink != passes.end() - 1 && !scheduler_.fits_whole(job.plan, result.window)) {
    const Image small(shrink->output());
    Timeline timeline =
        render({pipeline.source, pipeline.plan.up_to(shrink->key())}, small.rows(), stop, strips);
    Pipeline rest = pipeline;
    substitute(rest, shrink->key(), small);
    timeline.append(render(rest, result, stop, strips));
    return timeline;
  }
  if (std::ranges::none_of(passes, &Pass::sees_whole_image)) {
    return scheduler_.run_split(job, strips, stop);
  }
  // No pixel can come down before the last has gone up, so strips would hide nothing.
  if (strips == 1 || (strips == 0 && scheduler_.working_count() == 1)) {
    if (std::optional<Timeline> whole = scheduler_.run_whole(job, stop)) return std::move(*whole);
    strips = 0;
  }
  Pipeline rest = pipeline;
  Timeline timeline = make_splittable(rest, stop, strips);
  timeline.append(scheduler_.run_split({rest.source, rest.plan, job.target}, strips, stop));
  return timeline;
}

bool Streamer::in_one_piece(const Plan& plan, std::size_t more_bytes,
                            const std::function<void(Workspace&)>& work) {
  return scheduler_.fits_whole(plan, plan.output().bounds(), more_bytes) &&
         scheduler_.with_one_lane(work);
}

Image Streamer::render_image(const Pipeline& pipeline, const std::stop_token& stop, int strips,
                             std::vector<Finding>* findings) {
  Image result(pipeline.plan.output());
  result.metadata = pipeline.source.metadata;
  Timeline timeline = render(pipeline, result.rows(), stop, strips);
  if (findings != nullptr) *findings = std::move(timeline.findings);
  return result;
}

Timeline Streamer::run_unsplittable(Pipeline pipeline, const Rows& result,
                                    const std::stop_token& stop, int strips) {
  Timeline timeline;
  for (const Node& input : std::vector(pipeline.plan.passes.back().inputs)) {
    if (std::ranges::count(pipeline.plan.passes, input.key, &Pass::key) == 0) continue;
    const Image image(input.shape);
    timeline.append(scheduler_.run_split(
        {pipeline.source, pipeline.plan.up_to(input.key), Target::host(image.rows())}, strips,
        stop));
    substitute(pipeline, input.key, image);
  }
  const Scheduler::Job job{pipeline.source, pipeline.plan, Target::host(result)};
  if (const std::optional<Timeline> whole = scheduler_.run_whole(job, stop)) {
    timeline.append(*whole);
    return timeline;
  }
  if (Pass& pass = pipeline.plan.passes.back(); keep_to_marks(pass)) {
    timeline.append(scheduler_.run_split(job, strips, stop));
    timeline.record(SpanKind::kernel, pass.name() + ", tracing on the host", result.bytes(),
                    [&] { trace_marks(result, stop); });
    return timeline;
  }
  if (is_user_kernel(pipeline.plan.passes.back()))
    throw Error(
        "a kernel of your own takes the whole image at once, which does not fit the GPU's memory",
        Blame::backend);
  // The others may need any pixel for any other, or read only a few numbers for each patch.
  Workspace host(make_backend(BackendKind::cpu), Workspace::Keep::nothing);
  host.set_source(pipeline.source);
  timeline.append(host.render(pipeline.plan, job.target, stop));
  return timeline;
}

Timeline Streamer::make_splittable(Pipeline& pipeline, const std::stop_token& stop, int strips) {
  Timeline timeline;
  std::vector<Pass>& passes = pipeline.plan.passes;
  for (;;) {
    const auto pass = std::ranges::find_if(passes, &Pass::sees_whole_image);
    if (pass == passes.end()) break;
    if (!pass->gathers()) {
      const Key key = pass->key();
      const Image result(pass->output());
      timeline.append(run_unsplittable({pipeline.source, pipeline.plan.up_to(key)}, result.rows(),
                                       stop, strips));
      substitute(pipeline, key, result);
      continue;
    }
    const auto finding = settle(*pass, [&](Rect region, CountLayout layout) {
      Counts counts(layout.size);
      const Plan counting = pipeline.plan.up_to(pass->key());
      timeline.append(scheduler_.run_split(
          {pipeline.source, counting, Target::counting(region, counts.data()), layout}, strips,
          stop));
      return counts;
    });
    if (finding) timeline.findings.push_back(*finding);
    if (!pass->measures()) continue;
    passes.erase(pass);
    pipeline.plan = pipeline.plan.pruned();
  }
  return timeline;
}

ChosenStreamer choose_streamer(BackendChoice choice, const GpuOptions& gpu_options) {
  return open_chosen(choice, [&](BackendKind kind) {
    return std::make_unique<Streamer>(processors_for(kind, gpu_options));
  });
}

}  // namespace warplight
