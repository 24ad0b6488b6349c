#include "render/display.h"

#include <xcb/xcb.h>

#include <QCoreApplication>
#include <QDir>
#include <QSurfaceFormat>
#include <cstdio>
#include <cstdlib>

#include "core/error.h"
#include "core/text.h"

namespace warplight {
namespace {

std::shared_ptr<xcb_connection_t> connect_to_x() {
  const std::string name = qgetenv("DISPLAY").toStdString();
  if (name.empty()) throw Error("there is no display: DISPLAY is not set");
  std::shared_ptr<xcb_connection_t> connection(xcb_connect(nullptr, nullptr), xcb_disconnect);
  if (xcb_connection_has_error(connection.get()) != 0) {
    throw Error(concat("the display ", cite(name), " does not answer"));
  }
  return connection;
}

bool has_wayland_socket() {
  const QString name = qEnvironmentVariable("WAYLAND_DISPLAY");
  return !name.isEmpty() && QDir(qEnvironmentVariable("XDG_RUNTIME_DIR")).exists(name);
}

/// For the failures that cannot be foreseen, such as a missing plug-in. Qt aborts if this returns
/// from a fatal message, and nothing can be thrown through it.
void report_start(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
  if (type != QtFatalMsg) return;
  std::fprintf(stderr, "warplight: Qt cannot open the display: %s\n",
               qPrintable(message.simplified()));
  std::fflush(nullptr);
  std::_Exit(2);
}

}  // namespace

DisplayCheck::DisplayCheck() {
  const QString platform = qEnvironmentVariable("QT_QPA_PLATFORM");
  if (platform == "xcb" || (platform.isEmpty() && !has_wayland_socket())) {
    connection_ = connect_to_x();
  } else if (platform == "wayland" && !has_wayland_socket()) {
    throw Error("there is no display: WAYLAND_DISPLAY names no socket");
  }
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);
  QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
  qInstallMessageHandler(report_start);
}

void DisplayCheck::started() { qInstallMessageHandler(nullptr); }

}  // namespace warplight
