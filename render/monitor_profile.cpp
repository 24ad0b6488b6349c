#include "render/monitor_profile.h"

#include <xcb/xcb.h>

#include <QGuiApplication>
#include <QScreen>
#include <cstdlib>
#include <memory>

#include "core/text.h"

namespace warplight {
namespace {

template <class Reply>
auto owned(Reply* reply) {
  return std::unique_ptr<Reply, void (*)(void*)>(reply, std::free);
}

}  // namespace

std::string profile_of_monitor(const QScreen* screen) {
  // Qt's offscreen platform has the X11 interface too, but no connection.
  if (QGuiApplication::platformName() != "xcb") return {};
  xcb_connection_t* connection =
      qGuiApp->nativeInterface<QNativeInterface::QX11Application>()->connection();
  // The primary monitor comes first, and its property has no number.
  const qsizetype index = QGuiApplication::screens().indexOf(screen);
  const std::string name = index > 0 ? concat("_ICC_PROFILE_", index) : "_ICC_PROFILE";
  const auto atom = owned(xcb_intern_atom_reply(
      connection, xcb_intern_atom(connection, 1, name.size(), name.data()), nullptr));
  if (!atom || atom->atom == XCB_ATOM_NONE) return {};
  constexpr std::uint32_t most_words = 1 << 24;
  const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
  const auto property = owned(xcb_get_property_reply(
      connection, xcb_get_property(connection, 0, root, atom->atom, XCB_ATOM_ANY, 0, most_words),
      nullptr));
  if (!property) return {};
  return {static_cast<const char*>(xcb_get_property_value(property.get())),
          static_cast<std::size_t>(xcb_get_property_value_length(property.get()))};
}

}  // namespace warplight
