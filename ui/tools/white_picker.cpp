#include "ui/tools/white_picker.h"

#include <QLabel>

#include "engine/editing/white_balance.h"
#include "ui/keys.h"
#include "ui/qt_text.h"

namespace warplight {

WhitePicker::WhitePicker(Document& document, Canvas& canvas, Banners& banners)
    : ToolBar(document, canvas), banners_(banners) {
  add_button("Cancel", [this] { set_active(false); });
}

std::optional<Chain> WhitePicker::begin() {
  is_shown_ = false;
  hint_->setText(
      "Click something that should be gray or white. The later edits are left out meanwhile.");
  return before_white_balance(document_.chain(), document_.image());
}

void WhitePicker::press(QPointF point, double /*reach*/) try {
  constexpr int radius = 2;
  const Rect spot{qFloor(point.x()), qFloor(point.y()), 1, 1};
  const Rect picture = Rect::of(canvas_.scene().view.viewport().result);
  if (!is_shown_ || !picture.contains(spot.x, spot.y)) return;
  const Image patch = canvas_.samples_in(spot.grown(radius, radius).overlap(picture));
  if (patch.empty()) throw Error("this image is shown reduced; zoom to 100% first");
  const auto [chain, falls_short] = balanced_on(document_.chain(), patch, document_.image());
  document_.set_chain(chain, "Pick the white balance");
  if (falls_short) {
    banners_.news.mention("The white balance is at its limit, and that spot is still not gray.");
  }
  set_active(false);
} catch (const Error& error) {
  hint_->setText(capitalised(error.what()) + '.');
}

bool WhitePicker::key(const QKeyEvent& event, QPoint probed) {
  if (is_enter(event)) press(probed, 0);
  return is_enter(event);
}

}  // namespace warplight
