#include "ui/device_menu.h"

#include <QActionGroup>
#include <QMenuBar>

#include "kernels/runtime/device.h"
#include "ui/menus.h"
#include "ui/qt_text.h"

namespace warplight {

void add_device_menu(QMenuBar* bar, const Renderer& renderer,
                     const std::function<void(BackendKind backend, int device)>& choose) {
  QMenu* menu = bar->addMenu("&Device");
  auto* group = new QActionGroup(menu);
  const auto add = [&](const std::string& text, BackendKind backend, int device) {
    QAction* item = add_switch(menu, to_qt(text), {}, false, [=] { choose(backend, device); });
    QObject::connect(&renderer, &Renderer::frame_ready, group->addAction(item),
                     [=](const Frame& frame) {
                       const Route& route = frame.route;
                       if (route.backend == backend &&
                           (backend != BackendKind::cuda || route.device == device)) {
                         item->setChecked(true);
                       }
                     });
  };
  for (int device = 0; device < cuda_device_count(); ++device) {
    add(concat("GPU &", device, ": ", cuda_status(device).device), BackendKind::cuda, device);
  }
  if (menu->isEmpty())
    menu->addAction(to_qt("No GPU: " + cuda_status().problem))->setEnabled(false);
  add("&CPU", BackendKind::cpu, 0);
  add("&Reference: the plain definitions, slowly", BackendKind::reference, 0);
}

}  // namespace warplight
