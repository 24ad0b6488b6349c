#include "render/render_worker.h"

#include <algorithm>

#include "core/on_exit.h"
#include "engine/raw/developing.h"
#include "engine/reports/machine.h"
#include "engine/run/host_memory.h"

namespace warplight {
namespace {

/// The kernels' spans are in the order of the passes that ran.
std::vector<StepTime> step_times(const Plan& plan, const Timeline& timeline) {
  std::vector<StepTime> times;
  auto span = timeline.spans.begin();
  for (const Key key : timeline.passes) {
    const Pass& pass = *std::ranges::find(plan.passes, key, &Pass::key);
    span = std::find_if(span, timeline.spans.end(), [name = pass.name()](const Span& candidate) {
      return candidate.kind == SpanKind::kernel && candidate.name == name;
    });
    if (span == timeline.spans.end()) break;
    const std::vector<int> steps = pass.steps();
    for (const int step : steps) {
      // A step of several passes takes their sum.
      const auto earlier = std::ranges::find(times, step, &StepTime::step);
      StepTime& time = earlier == times.end() ? times.emplace_back(StepTime{step}) : *earlier;
      time.ms += span->duration_ms();
      time.fused = time.fused || steps.size() > 1;
    }
    ++span;
  }
  return times;
}

/// As a device or a texture holds it.
std::size_t largest_image_bytes(const Plan& plan) {
  const auto bytes = [](const Shape& shape) -> std::size_t {
    const Format format = shape.format;
    return shape.size.area() * sample_bytes(format.depth) * format.padded_channels();
  };
  std::size_t largest = bytes(plan.input());
  for (const Pass& pass : plan.passes) largest = std::max(largest, bytes(pass.output()));
  return largest;
}

}  // namespace

RenderWorker::RenderWorker(const Processing& processing, const std::string& gl_problem)
    : fusion_(processing.fusion) {
  const BackendChoice choice = processing.backend;
  const bool has_gl = gl_problem.empty();
  const bool wants_cuda = allows_gpu(choice);
  InteropStatus interop = has_gl && wants_cuda ? probe_interop() : InteropStatus{};
  if (processing.device && *processing.device != interop.device) {
    interop = {*processing.device, "another GPU draws the display", "choose that one"};
  }
  auto [backend, fallback_reason] =
      open_chosen(choice, [&](BackendKind kind) { return make_backend(kind, interop.device); });
  const bool on_gpu = backend->kind() == BackendKind::cuda;
  const Machine machine = describe_machine(interop.device);

  std::vector<std::string> reasons;
  if (!wants_cuda)
    reasons.push_back(concat(name_of(*choice), " was chosen, by --backend or in the Device menu"));
  if (!fallback_reason.empty()) reasons.push_back(fallback_reason);
  if (on_gpu && !interop.problem.empty()) reasons.push_back(interop.problem + "; " + interop.cure);
  if (!has_gl) reasons.push_back(gl_problem);
  route_ = {.backend = backend->kind(),
            .device = interop.device,
            .processor = on_gpu ? machine.gpu : machine.cpu,
            .path = concat(on_gpu ? "CUDA → host" : "CPU", has_gl ? " → GL" : " → raster"),
            .reason = join(reasons, "; ")};

  // The source, the images between passes, and two textures with their mipmaps.
  constexpr std::size_t images_kept = 1 + images_in_flight + 3;
  constexpr std::size_t largest_host_picture = 1024 * megabyte;
  const std::size_t budget =
      processing.gpu_memory > 0 ? processing.picture_budget() : backend->free_bytes();
  too_large_ = on_gpu ? budget / images_kept
                      : std::min(largest_host_picture, host_memory_limit() / images_kept);
  // The textures are not the backend's.
  if (processing.gpu_memory > 0) backend->set_limit(budget / images_kept * (images_kept - 3));
  layers_.emplace(
      processors_for(route_.backend, {{interop.device}, processing.picture_budget()}).front(),
      has_gl);
  workspace_ = std::make_unique<Workspace>(std::move(backend), Workspace::Keep::edits);
  if (has_gl) textures_.emplace(on_gpu && interop.problem.empty(), true);
}

Frame RenderWorker::render(Edit edit, const Viewport& viewport, const std::stop_token& stop) {
  use_source(edit.source);
  edit.chain = fitted_to(files_.load(std::move(edit.chain)), edit.source);
  const Plan plan = plan_chain(edit.chain, edit.source.shape(), fusion_);
  if (std::optional<Frame> frame = draft(edit, plan, viewport, stop)) return std::move(*frame);
  const double start = now_ms();
  const OnExit if_stopped([&] { full_ms_ = std::max(full_ms_, now_ms() - start); });
  last_full_ = render_in_full(std::move(edit), plan, viewport, stop);
  full_ms_ = 0;
  return *last_full_;
}

std::optional<Frame> RenderWorker::draft(const Edit& edit, const Plan& plan,
                                         const Viewport& viewport, const std::stop_token& stop) {
  constexpr double too_slow_to_follow_ms = 50;
  constexpr std::int64_t too_small_to_reduce = 500'000;
  if (!edit.may_draft || route_.backend == BackendKind::cuda || !last_full_ ||
      full_ms_ < too_slow_to_follow_ms || plan.input().size.area() < too_small_to_reduce) {
    return std::nullopt;
  }
  if (!drafts_) drafts_.emplace();
  std::optional<Presented> presented = drafts_->present(edit, plan, *last_full_, viewport, stop);
  if (!presented) return std::nullopt;
  Frame frame = frame_of(edit, plan, std::move(*presented));
  frame.is_draft = true;
  frame.route = last_full_->route;
  frame.traffic = last_full_->traffic;
  return frame;
}

Frame RenderWorker::render_in_full(Edit edit, const Plan& plan, const Viewport& viewport,
                                   const std::stop_token& stop) {
  std::optional<Presented> presented;
  if (why_layered(plan).empty()) presented = present_resident(plan, stop);
  const bool resident = presented.has_value();
  if (!resident) presented = present_layered(plan, viewport, stop);
  Frame frame = frame_of(std::move(edit), plan, std::move(*presented));
  Route& way = frame.route = route();
  if (!resident) {
    way.path = route_.path;
    way.reason = why_layered(plan) + (way.reason.empty() ? "" : "; " + way.reason);
  }
  const Traffic total = total_traffic();
  frame.traffic = {total.uploads - before_source_.uploads,
                   total.downloads - before_source_.downloads,
                   total.allocations - before_source_.allocations};
  if (resident) frame.step_times = step_times(plan, frame.timeline);
  frame.findings = findings(plan, frame.timeline);
  return frame;
}

Frame RenderWorker::frame_of(Edit edit, const Plan& plan, Presented presented) const {
  Frame frame;
  frame.edit = std::move(edit);
  frame.picture = std::move(presented.picture);
  frame.detail = std::move(presented.detail);
  frame.result = plan.output();
  frame.shown = presented.shown;
  frame.has_stand_in = has_stand_in(plan, route_.backend);
  frame.colours = display_table_of(frame.result.format);
  frame.tones = presented.tones;
  frame.timeline = std::move(presented.timeline);
  return frame;
}

std::string RenderWorker::why_layered(const Plan& plan) const {
  constexpr int longest_raster = 32767;
  const Size size = plan.output().size;
  if (std::max(size.width, size.height) > (textures_ ? Texture::max_side() : longest_raster)) {
    return "the result is larger than a texture";
  }
  if (largest_image_bytes(plan) < too_large_) return {};
  return route_.backend == BackendKind::cuda ? "the image is too large to keep on the GPU"
                                             : "the image is too large to show in one piece";
}

std::optional<Presented> RenderWorker::present_resident(const Plan& plan,
                                                        const std::stop_token& stop) try {
  const bool is_hybrid = route_.backend == BackendKind::cuda && !(textures_ && textures_->direct());
  Presented presented = is_hybrid   ? on_device_.present(*workspace_, plan, stop)
                        : textures_ ? textures_->present(*workspace_, plan, stop)
                                    : present_on_host(*workspace_, plan, stop);
  if (is_hybrid && textures_) textures_->retire();
  layers_->retire();
  return presented;
} catch (const OutOfMemory&) {
  too_large_ = largest_image_bytes(plan);
  return std::nullopt;
}

Presented RenderWorker::present_layered(const Plan& plan, const Viewport& viewport,
                                        const std::stop_token& stop) {
  // A GPU sends back only a reduced picture and the part in view, so its result need not fit.
  if (route_.backend != BackendKind::cuda) check_fits_in_memory(plan, route_.backend);
  workspace_->release();
  on_device_.retire();
  Presented presented = layers_->present({workspace_->source(), plan}, viewport, stop);
  if (textures_) textures_->retire();
  streamed_.uploads += presented.timeline.count(SpanKind::upload);
  streamed_.downloads += presented.timeline.count(SpanKind::download);
  streamed_.allocations += presented.timeline.count(SpanKind::allocate);
  return presented;
}

std::vector<Finding> RenderWorker::findings(const Plan& plan, const Timeline& timeline) {
  std::vector<Finding> all;
  std::map<Key, Finding> current;
  for (const Pass& pass : plan.passes) {
    if (!pass.sees_whole_image()) continue;
    const int step = pass.stages.front().step;
    const auto fresh = std::ranges::find(timeline.findings, step, &Finding::step);
    if (fresh != timeline.findings.end()) found_[pass.key()] = *fresh;
    if (found_.contains(pass.key()))
      all.emplace_back(current[pass.key()] = found_.at(pass.key())).step = step;
  }
  found_ = std::move(current);
  return all;
}

void RenderWorker::use_source(const Image& source) {
  if (source.rows().data == workspace_->source().rows().data) return;
  workspace_->set_source(source);
  last_full_.reset();
  drafts_.reset();
  found_.clear();
  before_source_ = total_traffic();
  return_free_memory();
}

Route RenderWorker::route() const {
  Route route = route_;
  if (textures_ && textures_->direct()) route.path = "CUDA → GL direct";
  if (textures_ && !textures_->refusal().empty()) route.reason = textures_->refusal();
  return route;
}

Traffic RenderWorker::total_traffic() const {
  const Counters& counters = workspace_->counters();
  return {counters.uploads + streamed_.uploads,
          counters.downloads + streamed_.downloads + on_device_.downloads(),
          counters.allocations + streamed_.allocations + on_device_.allocations() +
              (textures_ ? textures_->allocations() : 0)};
}

}  // namespace warplight
