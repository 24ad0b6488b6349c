#include "tests/ui/window_test.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QLabel>
#include <QOpenGLWidget>
#include <QTest>
#include <QWheelEvent>

#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"

namespace warplight {

namespace {

/// Returns whether the window has the keys yet. A compositor with no keyboard gives them to nobody.
bool activate(QWidget& window) {
  if (QGuiApplication::platformName() == "wayland") {
    QT_IGNORE_DEPRECATIONS(QApplication::setActiveWindow(&window);)
    return true;
  }
  if (QGuiApplication::focusWindow() == window.windowHandle()) return true;
  window.activateWindow();
  return false;
}

}  // namespace

WindowTest::WindowTest() {
  for (const char* variable : {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"})
    qputenv(variable, (home_ / "").c_str());
}

void WindowTest::start(const Image& image, const QString& source, const std::optional<Chain>& chain,
                       BackendChoice backend) {
  window_.reset();
  window_ = std::make_unique<MainWindow>(Processing{backend, Fusion::on, gpu_memory_});
  QObject::connect(&window_->renderer(), &Renderer::frame_ready, [this](const Frame& frame) {
    frame_ = frame;
    ++frames_;
  });
  window_->opener().start(image, source, chain);
  window_->show();
  ASSERT_TRUE(QTest::qWaitForWindowExposed(window_.get()));
  ASSERT_TRUE(eventually([this] { return activate(*window_); }));
  settle();
}

void WindowTest::open(const Image& image, std::string_view chain, BackendChoice backend) {
  start(image, path("test"), parse_chain(chain), backend);
}

void WindowTest::open_file(const char* name, const std::optional<Chain>& given) {
  start(load_image(folder_ / name), path(name), given, {});
}

void WindowTest::open_flat(const std::vector<float>& rgb, std::string_view chain) {
  open(image_of({{64, 48}, rgb8}, rgb), chain);
}

bool WindowTest::eventually(const std::function<bool()>& done) {
  constexpr int patience_ms = 180'000;
  return QTest::qWaitFor(done, patience_ms);
}

void WindowTest::settle() {
  ASSERT_TRUE(eventually([this] { return window_->renderer().idle(); }));
  QApplication::processEvents();
}

void WindowTest::settle_open() {
  ASSERT_TRUE(eventually([this] { return !window_->opener().is_opening(); }));
  settle();
}

QImage WindowTest::screen() {
  settle();
  return canvas_now();
}

QImage WindowTest::canvas_now() {
  // Grabbing its parent would leave out what QPainter draws on it.
  auto* surface = window_->canvas().findChild<QOpenGLWidget*>();
  return surface != nullptr ? surface->grabFramebuffer() : window_->canvas().grab().toImage();
}

std::vector<int> WindowTest::middle_colour() {
  const QImage image = screen();
  return levels(image.pixelColor(image.rect().center()));
}

bool WindowTest::says(const QString& text) const {
  const QList<QLabel*> labels = window_->findChildren<QLabel*>();
  return std::any_of(labels.begin(), labels.end(), [&](const QLabel* label) {
    return label->isVisible() && label->text().contains(text);
  });
}

std::string WindowTest::chain_text() const { return chain_line(window_->document().chain()); }

QPoint WindowTest::place_of(QPoint pixel) const {
  const QPointF place = window_->canvas().to_canvas().map(pixel + QPointF(0.5, 0.5));
  return {qFloor(place.x()), qFloor(place.y())};
}

void WindowTest::press(const QString& keys) {
  if (keys.contains(", ")) {
    for (const QString& key : keys.split(", ")) press(key);
    return;
  }
  QWidget* window = QApplication::activePopupWidget();
  if (window == nullptr) {
    window = QApplication::activeModalWidget();
    for (QWidget* each : QApplication::topLevelWidgets()) {
      if (window == nullptr && each->inherits("QMainWindow") && each->isVisible()) window = each;
    }
    ASSERT_NE(window, nullptr);
    // Without a window manager, nothing gives the focus back when a dialog or a menu closes.
    QApplication::processEvents();
    ASSERT_TRUE(eventually([window] { return activate(*window); }));
  }
  QTest::keySequence(window->focusWidget() != nullptr ? window->focusWidget() : window,
                     QKeySequence(keys));
}

void WindowTest::type_text(const QString& text) {
  press({});
  QTest::keyClicks(QApplication::focusWidget(), text);
}

void WindowTest::show_steps() {
  auto* tabs = window_->findChild<ChainTabs*>();
  if (tabs->currentWidget() == &window_->chain_panel()) return;
  tabs->setCurrentWidget(&window_->chain_panel());
  QApplication::processEvents();
}

void WindowTest::type_amount(const QString& name, const QString& amount) {
  auto& box = named<QAbstractSpinBox>(name);
  box.setFocus(Qt::TabFocusReason);
  box.selectAll();
  type_text(amount);
  press("Return");
}

void WindowTest::click(const QString& name) { QTest::mouseClick(&named(name), Qt::LeftButton); }

void WindowTest::move_mouse(QWidget& widget, QPoint position, Qt::MouseButton held) {
  QMouseEvent move(QEvent::MouseMove, position, widget.mapToGlobal(position), Qt::NoButton, held,
                   Qt::NoModifier);
  QCoreApplication::sendEvent(&widget, &move);
}

void WindowTest::drag(QWidget& widget, QPoint from, QPoint to) {
  constexpr int moves = 4;
  QTest::mousePress(&widget, Qt::LeftButton, {}, from);
  for (int i = 1; i <= moves; ++i)
    move_mouse(widget, from + (to - from) * i / moves, Qt::LeftButton);
  QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

void WindowTest::on_dialog(const std::function<void(QWidget&)>& answer) {
  auto* watch = new QTimer(window_.get());
  QObject::connect(
      watch, &QTimer::timeout, [watch, answer, before = QApplication::activeModalWidget()] {
        QWidget* dialog = QApplication::activeModalWidget();
        if (dialog == nullptr || dialog == before || !dialog->windowHandle()->isExposed()) return;
        watch->stop();
        answer(*dialog);
      });
  watch->start(5);
}

void WindowTest::answer_with(const QString& button) {
  on_dialog([button](QWidget& dialog) {
    for (auto* each : dialog.findChildren<QAbstractButton*>()) {
      if (each->text().remove('&') == button) return QTest::mouseClick(each, Qt::LeftButton);
    }
    ADD_FAILURE() << "the dialog has no " << button.toStdString();
    dialog.close();
  });
}

void WindowTest::turn_wheel(QWidget& widget, QPointF position, int notches) {
  QWheelEvent event(position, widget.mapToGlobal(position), {}, {0, 120 * notches}, Qt::NoButton,
                    Qt::NoModifier, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
}

}  // namespace warplight
