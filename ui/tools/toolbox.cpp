#include "ui/tools/toolbox.h"

#include <QVBoxLayout>

#include "ui/menus.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

Toolbox::Toolbox(Document& document, Canvas& canvas, Banners& banners)
    : document_(document),
      crop_(document, canvas),
      corners_(document, canvas),
      white_picker_(document, canvas, banners),
      drawing_(document, canvas) {
  make_column(this, {&crop_, &corners_, &white_picker_, &drawing_})->setSpacing(0);
  setMinimumWidth(1);  // A tool's options must not widen the window.
  for (ToolBar* tool : tools()) {
    connect(tool, &ToolBar::toggled, this, [this, tool](bool on) {
      for (ToolBar* other : tools()) {
        if (on && other != tool) other->set_active(false);
      }
      show_which();
      if (on) emit taken();
    });
  }
  connect(&document, &Document::selection_changed, this, &Toolbox::show_which);
  connect(&document, &Document::leaving, this, &Toolbox::leave);
}

QList<QAction*> Toolbox::add_items(QMenu* menu, QToolBar* bar) {
  QList<QAction*> buttons;
  const auto add = [&](const QString& text, const QString& name, const QString& purpose,
                       const QString& key, auto action) {
    QAction* item = items_.emplace_back(add_switch(menu, text, {{key}}, false, action));
    if (!name.isEmpty()) buttons.append(add_to_bar(bar, name, item));
    item->setStatusTip(purpose);
    item->setToolTip(purpose + "  (" + key + ")");
  };
  add("Crop and straighten", "Crop", "Crop the picture, or straighten a tilted horizon", "X",
      [this](bool on) {
        corners_.finish();
        on ? crop_.set_active(true) : crop_.finish();
      });
  for (const SketchKind& kind : sketch_kinds()) {
    add(to_qt(kind.title), to_qt(kind.title), to_qt(kind.purpose), to_qt(kind.key),
        [this, &kind](bool on) {
          finish_framing();
          on ? drawing_.start(kind) : drawing_.set_active(false);
          show_which();
        });
  }
  add("Straighten by four corners", {},
      "Drag four corners onto a page or a wall, to see it from the front", "Shift+X",
      [this](bool on) {
        crop_.finish();
        on ? corners_.set_active(true) : corners_.finish();
      });
  add("Pick the white balance", {}, "Click something that should be gray, to remove a colour cast",
      "G", [this](bool on) {
        finish_framing();
        white_picker_.set_active(on);
        show_which();
      });
  menu->addSeparator();
  add_item(menu, "Show or hide the mask's tint", {{"O"}},
           [this] { document_.tint_mask(!document_.tints_mask()); });
  add_item(menu, "Leave the tool, and show every step", {{"Esc"}}, [this] {
    crop_.set_active(false);
    corners_.set_active(false);
    leave();
    document_.show_up_to({});
  });
  return buttons;
}

void Toolbox::finish_framing() {
  crop_.finish();
  corners_.finish();
}

void Toolbox::leave() {
  for (ToolBar* tool : tools()) tool->finish();
  document_.select_mask({});
}

void Toolbox::show_frame(const Frame& frame) {
  for (ToolBar* tool : tools()) {
    if (tool->is_active()) tool->show_frame(frame);
  }
}

void Toolbox::show_which() {
  items_.front()->setChecked(crop_.is_active());
  items_.at(items_.size() - 2)->setChecked(corners_.is_active());
  items_.back()->setChecked(white_picker_.is_active());
  for (int i = 0; i < std::ssize(sketch_kinds()); ++i)
    items_.at(i + 1)->setChecked(drawing_.kind() == &sketch_kinds()[i]);
}

}  // namespace warplight
