#include "render/renderer.h"

#include "render/gl_context.h"
#include "render/render_worker.h"

namespace warplight {
namespace {

/// A render is left alone this long, so that a drag shows frames and does not only cancel them.
constexpr int grace_ms = 250;

}  // namespace

Renderer::Renderer(BackendChoice backend, Fusion fusion) : backend_(backend), fusion_(fusion) {
  try {
    context_ = std::make_unique<GlContext>();
    context_->move_to(&thread_);
  } catch (const Error& error) {
    gl_problem_ = error.what();
  }
  grace_.setSingleShot(true);
  grace_.setInterval(grace_ms);
  connect(&grace_, &QTimer::timeout, this, &Renderer::stop_if_overtaken);
  inbox_.moveToThread(&thread_);
  thread_.setObjectName("render");
  thread_.start();
}

Renderer::~Renderer() {
  stop_.request_stop();
  QMetaObject::invokeMethod(&inbox_, [this, home = thread()] {
    worker_.reset();
    if (context_) context_->move_to(home);
    thread_.quit();
  });
  thread_.wait();
}

void Renderer::request(Image source, Chain chain) {
  waiting_ = Edit{std::move(source), std::move(chain), now_ms()};
  if (!busy_) {
    start_waiting_edit();
  } else if (!grace_.isActive()) {
    stop_if_overtaken();
  }
}

void Renderer::stop_if_overtaken() {
  if (waiting_) stop_.request_stop();
}

void Renderer::start_waiting_edit() {
  if (!waiting_) return;
  busy_ = true;
  stop_ = {};
  grace_.start();
  QMetaObject::invokeMethod(&inbox_, [this, edit = std::move(*waiting_), stop = stop_.get_token()] {
    QMetaObject::invokeMethod(this, [this, outcome = render(edit, stop)] { deliver(outcome); });
  });
  waiting_.reset();
}

Renderer::Outcome Renderer::render(const Edit& edit, const std::stop_token& stop) {
  try {
    if (!worker_) {
      if (context_) context_->make_current();
      worker_ = std::make_unique<RenderWorker>(backend_, fusion_, gl_problem_);
    }
    return worker_->render(edit, stop);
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

void Renderer::deliver(const Outcome& outcome) {
  busy_ = false;
  if (const auto* frame = std::get_if<Frame>(&outcome)) emit frame_ready(*frame);
  const auto* failure = std::get_if<RenderFailure>(&outcome);
  if (failure != nullptr && idle()) emit failed(*failure);
  start_waiting_edit();
}

}  // namespace warplight
