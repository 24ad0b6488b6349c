#include "ui/canvas/surface.h"

#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>
#include <QOpenGLWidget>
#include <QPainter>
#include <list>

#include "render/gl_context.h"
#include "render/picture_shader.h"

namespace warplight {
namespace {

/// What a surface has made of the last few host tiles, so that a repaint or a flicker makes
/// nothing.
template <class Made>
class TileCache {
 public:
  template <class Make>
  Made& get(const Image& pixels, const Look& look, Make make) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.pixels.rows().data == pixels.rows().data && entry.look == look;
    });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.push_front({pixels, look, make()});
    }
    return entries_.front().made;
  }
  void trim() {
    constexpr std::size_t kept = 4;
    entries_.remove_if(
        [](const Entry& entry) { return entry.pixels.owned().buffer.use_count() == 1; });
    while (entries_.size() > kept) entries_.pop_back();
  }
  void clear() { entries_.clear(); }

 private:
  struct Entry {
    Image pixels;
    Look look;
    Made made;
  };
  std::list<Entry> entries_;
};

/// A tile may overhang its picture.
QRect clip_of(const Pane& pane) { return pane.clip & pane.place.toAlignedRect(); }

class GlSurface final : public QOpenGLWidget, public Surface {
 public:
  GlSurface(const Scene& scene, const SurfaceCalls& calls) : scene_(scene), calls_(calls) {
    connect(this, &QOpenGLWidget::aboutToCompose, this, calls.on_composing);
    connect(this, &QOpenGLWidget::frameSwapped, this, calls.on_screen);
    setUpdateBehavior(PartialUpdate);
  }
  ~GlSurface() override { release(); }

  QWidget& widget() override { return *this; }
  bool make_current() override {
    // Changing the context asks the display's server, which takes up to 0.7 ms.
    if (isValid() && QOpenGLContext::currentContext() == context()) {
      gl().glBindFramebuffer(GL_FRAMEBUFFER, defaultFramebufferObject());
    } else {
      makeCurrent();
    }
    return isValid();
  }
  void get_ready() override { make_current(); }
  void invalidate() override {
    is_drawn_ = false;
    update();
  }
  void draw_ahead() override {
    // Until it has been painted at this size, its frame buffer and viewport are not ready.
    if (painted_size_ != size() * devicePixelRatioF() || !make_current()) return;
    draw();
    is_drawn_ = true;
  }

 protected:
  void initializeGL() override {
    shader_ = std::make_unique<PictureShader>();
    context_ending_ =
        connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { release(); });
  }
  void resizeGL(int /*width*/, int /*height*/) override { is_drawn_ = false; }
  void paintGL() override {
    painted_size_ = size() * devicePixelRatioF();
    if (!std::exchange(is_drawn_, false)) draw();
    calls_.paint_over(*this);
  }

 private:
  void draw() {
    Texture* last = nullptr;
    shader_->begin(qRound(height() * devicePixelRatioF()));
    for (const Pane& pane : scene_.panes()) {
      shader_->begin_pane(clip_of(pane), pane.place.topLeft(), pane.side->look);
      for (const Patch& patch : scene_.patches(pane)) {
        last = patch.texture != nullptr ? patch.texture : &texture_of(patch.pixels);
        shader_->draw(*last, patch.place);
      }
    }
    shader_->end();
    // Composing would wait for it anyway.
    if (last != nullptr) last->wait_for_fence();
    tiles_.trim();
    calls_.on_drawn();
  }
  Texture& texture_of(const Image& pixels) {
    static const Look any_look;  // The shader applies it.
    return *tiles_.get(pixels, any_look, [&] {
      auto texture = std::make_unique<Texture>(pixels.shape());
      texture->upload(pixels);
      texture->make_mipmaps();
      return texture;
    });
  }
  void release() {
    disconnect(context_ending_);
    makeCurrent();
    painted_size_ = {};
    tiles_.clear();
    shader_.reset();
    doneCurrent();
  }

  const Scene& scene_;
  SurfaceCalls calls_;
  std::unique_ptr<PictureShader> shader_;
  TileCache<std::unique_ptr<Texture>> tiles_;
  QMetaObject::Connection context_ending_;
  QSize painted_size_;
  bool is_drawn_ = false;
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

class RasterSurface final : public QWidget, public Surface {
 public:
  RasterSurface(const Scene& scene, SurfaceCalls calls) : scene_(scene), calls_(std::move(calls)) {}

  QWidget& widget() override { return *this; }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    paint_panes();
    calls_.paint_over(*this);
    tiles_.trim();
    calls_.on_drawn();
    calls_.on_screen();
  }

 private:
  void paint_panes() {
    QPainter painter(this);
    painter.fillRect(rect(), Backdrop::surround);
    painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
    for (const Pane& pane : scene_.panes()) {
      const Look& look = pane.side->look;
      painter.setClipRect(clip_of(pane));
      painter.setBrushOrigin(pane.place.topLeft());
      for (const Patch& patch : scene_.patches(pane)) {
        const QImage& raster =
            tiles_.get(patch.pixels, look, [&] { return to_raster(patch.pixels, look); });
        painter.setRenderHint(QPainter::SmoothPixmapTransform,
                              patch.place.width() < raster.width());
        if (patch.pixels.shape().format.alpha) painter.fillRect(patch.place, checkerboard_);
        painter.drawImage(patch.place, raster);
      }
    }
  }

  const Scene& scene_;
  SurfaceCalls calls_;
  TileCache<QImage> tiles_;
  QBrush checkerboard_{checkerboard()};
};

}  // namespace

Surface* make_gl_surface(const Scene& scene, const SurfaceCalls& calls) {
  return new GlSurface(scene, calls);
}

Surface* make_raster_surface(const Scene& scene, const SurfaceCalls& calls) {
  return new RasterSurface(scene, calls);
}

}  // namespace warplight
