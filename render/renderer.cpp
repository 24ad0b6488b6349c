#include "render/renderer.h"

#include "render/gl_context.h"
#include "render/render_worker.h"

namespace warplight {
namespace {

/// A render is left alone this long, so that a drag shows frames and does not only cancel them.
constexpr int grace_ms = 250;
/// Edits have paused after this, and a draft is refined.
constexpr int pause_ms = 150;

}  // namespace

Renderer::Renderer(const Processing& processing) : processing_(processing) {
  try {
    context_ = std::make_unique<GlContext>();
    context_->move_to(&thread_);
  } catch (const Error& error) {
    gl_problem_ = error.what();
  }
  grace_.setSingleShot(true);
  grace_.setInterval(grace_ms);
  connect(&grace_, &QTimer::timeout, this, &Renderer::stop_if_overtaken);
  pause_.setSingleShot(true);
  pause_.setInterval(pause_ms);
  connect(&pause_, &QTimer::timeout, this, &Renderer::refine);
  inbox_.moveToThread(&thread_);
  thread_.setObjectName("render");
  thread_.start();
}

Renderer::~Renderer() {
  stop_.request_stop();
  QMetaObject::invokeMethod(&inbox_, [this, home = thread()] {
    for (auto* worker : {&worker_, &showing_, &retired_}) worker->reset();
    if (context_) context_->move_to(home);
    thread_.quit();
  });
  thread_.wait();
}

void Renderer::request(Image source, Chain chain, bool may_draft) {
  waiting_ = Edit{std::move(source), std::move(chain), now_ms(), may_draft};
  reduced_.reset();
  drafted_.reset();
  if (!busy_) {
    start_waiting_edit();
  } else if (!grace_.isActive()) {
    stop_if_overtaken();
  }
}

void Renderer::refine() {
  if (!drafted_) return;
  waiting_ = std::exchange(drafted_, std::nullopt);
  waiting_->may_draft = false;
  start_waiting_edit();
  grace_.stop();  // The drag may go on, and must not wait for this.
}

void Renderer::set_processing(const Processing& processing) {
  QMetaObject::invokeMethod(&inbox_, [this, processing] {
    processing_ = processing;
    worker_.reset();
  });
}

void Renderer::look_at(const Viewport& viewport) {
  viewport_ = viewport;
  if (idle()) start_waiting_edit();
}

void Renderer::stop_if_overtaken() {
  if (waiting_) stop_.request_stop();
}

void Renderer::start_waiting_edit() {
  const bool repeats = !waiting_ && reduced_ && viewport_ != rendered_viewport_;
  std::optional<Edit> next = repeats ? reduced_ : std::exchange(waiting_, std::nullopt);
  if (!next) return;
  busy_ = true;
  stop_ = {};
  grace_.start();
  rendered_viewport_ = viewport_;
  QMetaObject::invokeMethod(&inbox_, [this, edit = std::move(*next), viewport = viewport_, repeats,
                                      stop = stop_.get_token()] {
    QMetaObject::invokeMethod(this, [this, repeats, outcome = render(edit, viewport, stop)] {
      deliver(outcome, repeats);
    });
  });
}

Renderer::Outcome Renderer::render(const Edit& edit, const Viewport& viewport,
                                   const std::stop_token& stop) {
  try {
    if (!worker_) {
      if (context_) context_->make_current();
      worker_ = std::make_shared<RenderWorker>(processing_, gl_problem_);
    }
    retired_.reset();
    Frame frame = worker_->render(edit, viewport, stop);
    retired_ = std::exchange(showing_, worker_);
    return frame;
  } catch (const Cancelled&) {
    return Cancelled{};
  } catch (const Error& error) {
    return RenderFailure{error.what(), error.step()};
  } catch (const std::bad_alloc&) {
    return RenderFailure{"there is not enough memory for this chain", {}};
  } catch (const std::exception& error) {
    return RenderFailure{error.what(), {}};
  }
}

void Renderer::deliver(Outcome outcome, bool repeats) {
  busy_ = false;
  reduced_.reset();
  if (auto* frame = std::get_if<Frame>(&outcome)) {
    frame->repeats = repeats;
    if (frame->is_draft && !waiting_) {
      drafted_ = frame->edit;
      pause_.start();
    }
    emit frame_ready(*frame);
    if (idle() && frame->shown != frame->result.size) reduced_ = frame->edit;
  }
  const auto* failure = std::get_if<RenderFailure>(&outcome);
  if (failure != nullptr && idle()) emit failed(*failure);
  if (!busy_) start_waiting_edit();
}

}  // namespace warplight
