#include "ui/inspect/comparer.h"

#include "engine/comparison/compared_run.h"
#include "engine/comparison/error_pyramid.h"
#include "engine/files/image_file.h"
#include "engine/raw/developing.h"
#include "engine/run/host_memory.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

/// Before the profiler's turn where a view waits for it, and otherwise after.
constexpr int settling_ms_if_needed = 250;
constexpr int settling_ms = 600;

Compared compared_of(const ComparedRun& run, const std::stop_token& stop) {
  const auto& [a, b] = run.results();
  return {run.comparison(),
          {std::make_shared<Pyramid>(a.image, stop), std::make_shared<Pyramid>(b.image, stop)},
          std::make_shared<ErrorPyramid>(a.image, b.image, stop)};
}

}  // namespace

struct Comparer::Request {
  Edit edit;
  Route route;
  ComparedSides sides_compared;
  bool follows_steps;
};

Comparer::Comparer(const Processing& processing, Background::Turns& turns)
    : processing_(processing),
      sides_compared_{usual_pair(gets_gpu(processing.backend))},
      background_(&turns) {
  settling_.setSingleShot(true);
  connect(&settling_, &QTimer::timeout, this, &Comparer::compare_if_due);
}

bool Comparer::is_automatic() const {
  const bool is_slow =
      sides_compared_.file.isEmpty() && sides_compared_.backends[1] == BackendKind::reference;
  return needed_ || (in_sight_ && !is_slow);
}

void Comparer::stop(const QString& status) {
  settling_.stop();
  background_.stop();
  working_ = false;
  status_ = status;
  emit changed();
}

void Comparer::set_sides_compared(const ComparedSides& sides_compared) {
  sides_compared_ = sides_compared;
  forget_image();
  compare();
}

void Comparer::set_needed(bool needed) {
  if (std::exchange(needed_, needed) != needed) compare_if_due();
}

void Comparer::set_in_sight(bool in_sight) {
  if (std::exchange(in_sight_, in_sight) != in_sight) compare_if_due();
}

void Comparer::outdate() {
  edit_.source = {};
  const QString status = is_automatic() ? "Waiting for the edits to settle…" : "Not compared yet.";
  if (std::exchange(current_, false) || working_ || settling_.isActive() || status != status_) {
    stop(status);
  }
}

void Comparer::forget_steps() {
  if (std::exchange(trail_, std::nullopt)) emit changed();
}

void Comparer::forget_image() {
  compared_.reset();
  trail_.reset();
  current_ = false;
  emit changed();
}

void Comparer::schedule(const Frame& frame) {
  edit_ = frame.edit;
  route_ = frame.route;
  settling_.start(needed_ ? settling_ms_if_needed : settling_ms);
}

void Comparer::give_up(const QString& why) {
  stop((current_ ? "Stopped: " : "Not compared: ") + why);
}

void Comparer::compare_if_due() {
  if (is_automatic() && !current_ && !working_ && !edit_.source.empty()) compare();
}

void Comparer::compare() {
  if (edit_.source.empty()) return give_up("the chain has given no picture yet");
  current_ = false;
  stop("Comparing…");
  const bool trail_holds =
      trail_ && trail_device_ == route_.device &&
      std::ranges::mismatch(edit_.chain, trail_chain_).in1 == edit_.chain.end();
  if (!trail_holds) {
    trail_.reset();
    trail_chain_ = edit_.chain;
    trail_device_ = route_.device;
  }
  const bool follows = sides_compared_.file.isEmpty() && !trail_holds;
  background_.queue(
      std::bind_front(&Comparer::run, this, Request{edit_, route_, sides_compared_, follows}),
      std::bind_front(&Comparer::give_up, this));
  working_ = true;
  emit changed();
}

void Comparer::run(const Request& request, const Background::Task& task) {
  const Edit& edit = request.edit;
  // Two results, and as much again for their pyramids.
  check_fits_in_memory(plan_chain(edit.chain, edit.source.shape()), BackendKind::cpu, 4);
  ComparisonOptions options{.backends = request.sides_compared.backends,
                            .channels = request.sides_compared.channels,
                            .gpu_options = processing_.in_background(request.route.device),
                            .fusion = processing_.fusion};
  if (const std::string file = request.sides_compared.file.toStdString(); !file.empty()) {
    options.backends[0] = request.route.backend;
    options.against = {std::filesystem::path(file).filename(),
                       developed(load_image(file, task.stop), task.stop)};
  }
  ComparedRun run(edit.source, edit.chain, options, task.stop);
  Compared compared = compared_of(run, task.stop);
  if (options.against) compared.notices = reading_notices(options.against->image);
  task.report([this, compared, follows = request.follows_steps] { finish(compared, follows); });
  if (!request.follows_steps) return;
  if (const std::optional<Trail> trail = run.with_trail().trail)
    task.report([this, steps = *trail] { finish_steps(steps); });
}

void Comparer::finish(Compared compared, bool steps_follow) {
  compared_ = std::move(compared);
  current_ = true;
  if (!steps_follow && trail_) return finish_steps(*trail_);
  working_ = steps_follow;
  status_ = steps_follow ? "Following the steps…" : to_qt(join(compared_->notices, "\n"));
  emit changed();
}

void Comparer::finish_steps(const Trail& trail) {
  Trail& shown = compared_->comparison.trail.emplace(trail);
  std::erase_if(shown.steps, [this](const StepComparison& step) {
    return std::cmp_greater_equal(step.step, edit_.chain.size());
  });
  if (edit_.chain.size() < trail_chain_.size()) shown.fuses_wrongly.reset();
  trail_ = trail;
  stop({});
}

}  // namespace warplight
