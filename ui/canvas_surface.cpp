#include "ui/canvas_surface.h"

#include <QOpenGLContext>
#include <QOpenGLWidget>
#include <QPainter>

#include "render/picture_shader.h"
#include "render/texture.h"

namespace warplight {
namespace {

class GlSurface final : public QOpenGLWidget {
 public:
  explicit GlSurface(const Scene& scene) : scene_(scene) {
    connect(this, &QOpenGLWidget::aboutToCompose, this, scene.on_composing);
    connect(this, &QOpenGLWidget::frameSwapped, this, scene.on_screen);
  }
  ~GlSurface() override { release(); }

 protected:
  void initializeGL() override {
    shader_ = std::make_unique<PictureShader>();
    context_ending_ =
        connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { release(); });
  }
  void paintGL() override {
    const QRectF place = scene_.view.picture_rect();
    shader_->begin(qRound(height() * devicePixelRatioF()), place.topLeft());
    if (scene_.picture.texture != nullptr) shader_->draw(*scene_.picture.texture, place);
    if (const std::optional<Detail>& detail = scene_.detail) {
      shader_->draw(*detail->picture.texture, scene_.view.place_of(detail->part));
    }
    // Composing would wait for it anyway.
    if (scene_.picture.texture != nullptr) scene_.picture.texture->wait_for_fence();
    scene_.on_drawn();
  }

 private:
  void release() {
    disconnect(context_ending_);
    makeCurrent();
    shader_.reset();
    doneCurrent();
  }

  const Scene& scene_;
  std::unique_ptr<PictureShader> shader_;
  QMetaObject::Connection context_ending_;
};

QImage checkerboard() {
  constexpr int side = Backdrop::square_side;
  QImage tile(2 * side, 2 * side, QImage::Format_RGB32);
  tile.fill(Backdrop::light_square);
  QPainter painter(&tile);
  painter.fillRect(0, 0, side, side, Backdrop::dark_square);
  painter.fillRect(side, side, side, side, Backdrop::dark_square);
  return tile;
}

class RasterSurface final : public QWidget {
 public:
  explicit RasterSurface(const Scene& scene) : scene_(scene) {}

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), Backdrop::surround);
    if (scene_.picture.raster.isNull()) return;
    const QRectF place = scene_.view.picture_rect();
    painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
    painter.setBrushOrigin(place.topLeft());
    painter.setRenderHint(QPainter::SmoothPixmapTransform, scene_.view.zoom() < 1);
    const auto draw = [&](const Picture& picture, const QRectF& where) {
      painter.fillRect(where, checkerboard_);
      painter.drawImage(where, picture.raster);
    };
    draw(scene_.picture, place);
    if (const std::optional<Detail>& detail = scene_.detail) {
      draw(detail->picture, scene_.view.place_of(detail->part));
    }
    scene_.on_drawn();
    scene_.on_screen();
  }

 private:
  const Scene& scene_;
  QBrush checkerboard_{checkerboard()};
};

}  // namespace

QWidget* make_gl_surface(const Scene& scene) { return new GlSurface(scene); }

QWidget* make_raster_surface(const Scene& scene) { return new RasterSurface(scene); }

}  // namespace warplight
