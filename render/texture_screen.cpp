#include "render/texture_screen.h"

#include <QThread>

#include "render/gl_context.h"
#include "render/presenter.h"

namespace warplight {
namespace {

class TextureScreen final : public Screen {
 public:
  explicit TextureScreen(GlContext& context) : context_(context) {
    context_.move_to(QThread::currentThread());
    try {
      context_.make_current();
    } catch (const Error&) {
      context_.move_to(nullptr);
      throw;
    }
  }
  ~TextureScreen() override {
    presenter_.reset();
    context_.move_to(nullptr);
  }

  std::string problem(Way way, int device) override {
    if (way == Way::round_trip) return {};
    const InteropStatus interop = probe_interop();
    if (!interop.problem.empty() || interop.device == device) return interop.problem;
    return concat("the display is drawn by device ", interop.device);
  }

  Timeline show(Way way, Workspace& workspace, const Plan& plan) override {
    const Size size = plan.output().size;
    if (std::max(size.width, size.height) > Texture::max_side()) {
      throw OutOfMemory("the result is larger than a texture");
    }
    if (!presenter_) presenter_.emplace(way == Way::interop, false);
    Presented presented = presenter_->present(workspace, plan, {});
    if (!presenter_->refusal().empty()) throw OutOfMemory(presenter_->refusal());
    shown_ = presented.picture.texture;
    return std::move(presented.timeline);
  }

  Image read_back() override { return shown_->read(shown_->shape().bounds()); }
  void clear() override { presenter_.reset(); }

 private:
  GlContext& context_;
  std::optional<TexturePresenter> presenter_;
  Texture* shown_ = nullptr;
};

}  // namespace

std::unique_ptr<Screen> make_texture_screen(GlContext& context) {
  return std::make_unique<TextureScreen>(context);
}

}  // namespace warplight
