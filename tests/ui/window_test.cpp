#include "tests/ui/window_test.h"

#include <QApplication>
#include <QLabel>
#include <QTest>
#include <QWheelEvent>

#include "core/chain_text.h"
#include "core/plan.h"

namespace warplight {

void WindowTest::open(const Image& image, std::string_view chain, BackendChoice backend) {
  window_.reset();
  window_ = std::make_unique<MainWindow>(Processing{backend, Fusion::on, gpu_memory_});
  QObject::connect(&window_->renderer(), &Renderer::frame_ready,
                   [this](const Frame& frame) { frame_ = frame; });
  window_->document().set_chain(parse_chain(chain));
  window_->document().set_image(image, "test");
  window_->show();
  ASSERT_TRUE(QTest::qWaitForWindowExposed(window_.get()));
  settle();
}

void WindowTest::open_flat(const std::vector<float>& rgb, std::string_view chain) {
  open(image_of({{64, 48}, rgb8}, rgb), chain);
}

bool WindowTest::eventually(const std::function<bool()>& done) {
  constexpr int patience_ms = 60'000;
  return QTest::qWaitFor(done, patience_ms);
}

void WindowTest::settle() {
  ASSERT_TRUE(eventually([this] { return window_->renderer().idle(); }));
  QApplication::processEvents();
}

QImage WindowTest::screen() {
  settle();
  return window_->canvas().grab().toImage();
}

std::vector<int> WindowTest::middle_colour() {
  const QImage image = screen();
  const QColor colour = image.pixelColor(image.rect().center());
  return {colour.red(), colour.green(), colour.blue()};
}

bool WindowTest::says(const QString& text) const {
  const QList<QLabel*> labels = window_->findChildren<QLabel*>();
  return std::any_of(labels.begin(), labels.end(), [&](const QLabel* label) {
    return label->isVisible() && label->text().contains(text);
  });
}

void WindowTest::turn_wheel(QWidget& widget, QPointF position, int notches) {
  QWheelEvent event(position, widget.mapToGlobal(position), {}, {0, 120 * notches}, Qt::NoButton,
                    Qt::NoModifier, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
}

}  // namespace warplight
