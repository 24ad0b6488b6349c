#include "render/render_worker.h"

#include <algorithm>

#include "core/chain_text.h"
#include "engine/profile.h"

namespace warplight {
namespace {

/// Matched from the end, because the passes before the edited one do not run.
std::vector<StepTime> step_times(const Plan& plan, const Timeline& timeline) {
  std::vector<StepTime> times;
  auto span = timeline.spans.rbegin();
  for (auto pass = plan.passes.rbegin(); pass != plan.passes.rend(); ++pass, ++span) {
    const std::string name = pass->name();
    span = std::find_if(span, timeline.spans.rend(), [&](const Span& candidate) {
      return candidate.kind == SpanKind::kernel && candidate.name == name;
    });
    if (span == timeline.spans.rend()) break;
    const bool fused = pass->stages.front().step != pass->stages.back().step;
    int previous = -1;
    for (const Stage& stage : pass->stages) {
      if (std::exchange(previous, stage.step) == stage.step) continue;
      // A step of several passes takes their sum.
      const auto earlier = std::ranges::find(times, stage.step, &StepTime::step);
      StepTime& time = earlier == times.end() ? times.emplace_back(StepTime{stage.step}) : *earlier;
      time.ms += span->duration_ms();
      time.fused = time.fused || fused;
    }
  }
  return times;
}

}  // namespace

RenderWorker::RenderWorker(BackendChoice choice, Fusion fusion, const std::string& gl_problem)
    : fusion_(fusion) {
  const bool has_gl = gl_problem.empty();
  const bool wants_cuda = choice.value_or(BackendKind::cuda) == BackendKind::cuda;
  const InteropStatus interop = has_gl && wants_cuda ? probe_interop() : InteropStatus{};
  ChosenBackend chosen = choose_backend(choice, interop.device);
  const bool on_gpu = chosen.backend->kind() == BackendKind::cuda;
  const Machine machine = describe_machine(interop.device);

  std::vector<std::string> reasons;
  if (!wants_cuda) reasons.push_back(concat("--backend ", name_of(*choice), " was asked for"));
  if (!chosen.fallback_reason.empty()) reasons.push_back(chosen.fallback_reason);
  if (on_gpu && !interop.problem.empty()) reasons.push_back(interop.problem + "; " + interop.cure);
  if (!has_gl) reasons.push_back(gl_problem);
  route_ = {.backend = chosen.backend->kind(),
            .device = interop.device,
            .processor = on_gpu ? machine.gpu : machine.cpu,
            .path = concat(on_gpu ? "CUDA → host" : "CPU", has_gl ? " → GL" : " → raster"),
            .reason = join(reasons, "; ")};

  workspace_ = std::make_unique<Workspace>(std::move(chosen.backend), Workspace::Keep::edits);
  if (has_gl) textures_.emplace(on_gpu && interop.problem.empty());
}

Frame RenderWorker::render(Edit edit, const std::stop_token& stop) {
  use_source(edit.source);
  edit.chain = files_.load(std::move(edit.chain));
  Plan plan = plan_chain(edit.chain, edit.source.shape(), fusion_);
  const Shape result = plan.output();
  if (textures_) plan = fitted_to_texture(std::move(plan), edit.chain);
  Presented presented = textures_ ? textures_->present(*workspace_, plan, stop)
                                  : present_raster(*workspace_, plan, stop);
  const Traffic total = total_traffic();
  return {.edit = std::move(edit),
          .picture = std::move(presented.picture),
          .result = result,
          .shown = plan.output().size,
          .route = route(),
          .traffic = {total.uploads - before_source_.uploads,
                      total.downloads - before_source_.downloads,
                      total.allocations - before_source_.allocations},
          .step_times = step_times(plan, presented.timeline),
          .findings = findings(plan, presented.timeline)};
}

std::vector<Finding> RenderWorker::findings(const Plan& plan, const Timeline& timeline) {
  std::vector<Finding> all;
  bool unchanged = true;
  for (std::size_t i = 0; i < plan.passes.size(); ++i) {
    const Pass& pass = plan.passes[i];
    unchanged =
        unchanged && i < last_plan_.passes.size() && pass.computes_same(last_plan_.passes[i]);
    if (!unchanged) levels_found_.erase(i);
    if (pass.filter() == nullptr) continue;
    const int step = pass.stages.front().step;
    const auto fresh = std::ranges::find(timeline.findings, step, &Finding::step);
    if (fresh != timeline.findings.end()) levels_found_[i] = fresh->level;
    if (levels_found_.contains(i)) all.push_back({step, levels_found_.at(i)});
  }
  last_plan_ = plan;
  return all;
}

void RenderWorker::use_source(const Image& source) {
  if (source.rows().data == workspace_->source().rows().data) return;
  workspace_->set_source(source);
  last_plan_ = {};
  before_source_ = total_traffic();
}

Plan RenderWorker::fitted_to_texture(Plan plan, Chain chain) const {
  const Size size = plan.output().size;
  const int limit = Texture::max_side();
  if (std::max(size.width, size.height) <= limit) return plan;
  const std::string_view side = size.width >= size.height ? "width" : "height";
  chain.push_back(parse_chain(concat("resize ", side, "=", limit)).front());
  return plan_chain(chain, plan.input(), fusion_);
}

Route RenderWorker::route() const {
  Route route = route_;
  if (textures_ && textures_->direct()) route.path = "CUDA → GL direct";
  if (textures_ && !textures_->refusal().empty()) route.reason = textures_->refusal();
  return route;
}

Traffic RenderWorker::total_traffic() const {
  const Counters& counters = workspace_->counters();
  return {counters.uploads, counters.downloads,
          counters.allocations + (textures_ ? textures_->allocations() : 0)};
}

}  // namespace warplight
