#include "ui/chain/adjust_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

#include "engine/editing/adjustments.h"
#include "engine/editing/lens_change.h"
#include "engine/editing/local_edits.h"
#include "engine/raw/lens_database.h"
#include "ui/chain/number_editor.h"
#include "ui/chain/raw_balance_editor.h"
#include "ui/icons.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// The later ones start folded.
constexpr int open_sections = 4;

/// "Gradient 1" for gradient1.
QString mask_title(const std::string& name) {
  static const QRegularExpression number(R"((?<=[a-z])(\d+)$)");
  return capitalised(name).replace(number, R"( \1)");
}

}  // namespace

AdjustPanel::AdjustPanel(Document& document)
    : document_(document),
      targets_(new QComboBox),
      picker_(new QToolButton),
      raw_balance_(new RawBalanceEditor(document)),
      lens_profile_(new QCheckBox("Use the lens's profile")) {
  targets_->setAccessibleName("Adjusting");
  targets_->setToolTip(
      "The sliders adjust the whole picture, or only the part under a mask.\nDraw a mask with "
      "Gradient, Ellipse, Polygon, Brush or Range.");
  targets_->setFocusPolicy(Qt::TabFocus);
  targets_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  targets_->addItem("The whole picture");
  auto* top = new QHBoxLayout;
  top->setContentsMargins(10, 6, 10, 0);
  top->addWidget(make_label("muted", "Adjusting"));
  top->addWidget(targets_, 1);

  auto* content = new QWidget;
  QVBoxLayout* column = make_column(content, {});
  column->setContentsMargins(10, 0, 6, 6);
  column->setSpacing(2);
  QVBoxLayout* section = nullptr;
  std::string_view title;
  for (const Adjustment& adjustment : adjustments()) {
    if (std::exchange(title, adjustment.section) != adjustment.section)
      section = add_section(to_qt(title), column);
    auto* editor =
        editors_.emplace_back(new NumberEditor(adjustment.shown, NumberEditor::Lines::one));
    editor->setToolTip(to_qt(concat(adjustment.shown.help, "\nA double-click resets it")));
    editor->slider().set_ramp(adjustment.ramp);
    section->addWidget(editor);
    connect(editor, &NumberEditor::edited, this, [this, &adjustment](const Value& value) {
      const double amount = std::get<double>(value);
      const std::string mask = document_.selected_mask();
      document_.change(
          [&] {
            const Chain chain = with_amount(document_.chain(), adjustment, mask, amount);
            return adjustment.section == lens_section ? following_lens(chain) : chain;
          },
          to_qt(concat(adjustment.shown.name, " ", amount, mask.empty() ? "" : " under ", mask)),
          to_qt(concat(adjustment.section, adjustment.shown.name, mask)));
    });
  }
  column->addStretch();
  make_column(this, {make_scroll_area(content)})->insertLayout(0, top);
  setFocusProxy(&editors_.front()->slider());

  connect(targets_, &QComboBox::activated, this, [this](int index) {
    document_.select_mask(index == 0 ? std::string() : std::string(masks_.at(index - 1)));
  });
  connect(lens_profile_, &QCheckBox::clicked, this, [this](bool used) {
    document_.change([&] { return following_lens(with_lens_profile(document_.chain(), used)); },
                     used ? "Use the lens's profile" : "Leave out the lens's profile");
  });
  connect(&document, &Document::image_replaced, this, &AdjustPanel::show_chain);
  connect(&document, &Document::edited, this, &AdjustPanel::show_chain);
  connect(&document, &Document::selection_changed, this, &AdjustPanel::show_chain);
}

QVBoxLayout* AdjustPanel::add_section(const QString& title, QVBoxLayout* column) {
  const bool is_open = column->count() < 2 * open_sections;
  auto* heading = new QToolButton;
  heading->setProperty("role", "section");
  heading->setText(title);
  heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  heading->setIconSize({12, 12});
  heading->setFocusPolicy(Qt::TabFocus);
  auto* row = new QHBoxLayout;
  row->setContentsMargins(0, 4, 0, 0);
  row->addWidget(heading);
  row->addStretch();
  if (title == "Colour") row->addWidget(picker_);
  auto* body = new QWidget;
  column->addLayout(row);
  column->addWidget(body);
  const auto fold = [heading, body](bool open) {
    heading->setIcon(icon_of(open ? "Unfolded" : "Folded"));
    body->setVisible(open);
  };
  fold(is_open);
  connect(heading, &QToolButton::clicked, this, [fold, body] { fold(body->isHidden()); });
  QVBoxLayout* sliders = make_column(body, {});
  sliders->setSpacing(3);
  if (title == "Colour") sliders->addWidget(raw_balance_);
  if (title == to_qt(lens_section)) sliders->addWidget(lens_profile_);
  return sliders;
}

void AdjustPanel::offer_white_picker(QAction* picker) {
  picker->setIconText("Pick gray");
  picker->setIcon(icon_of("Pick gray"));
  picker->setIconVisibleInMenu(false);
  picker_->setDefaultAction(picker);
  picker_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  picker_->setIconSize({12, 12});
  picker_->setAutoRaise(true);
}

Chain AdjustPanel::following_lens(const Chain& changed) const {
  return with_drawings_in_place(document_.chain(), changed, document_.image());
}

void AdjustPanel::show_chain() {
  const Chain& chain = document_.chain();
  if (const std::vector<std::string> masks = masks_in(chain);
      std::exchange(masks_, masks) != masks) {
    while (targets_->count() > 1) targets_->removeItem(1);
    for (const std::string& mask : masks) targets_->addItem("Only under " + mask_title(mask));
  }
  const std::string& mask = document_.selected_mask();
  targets_->setCurrentIndex(
      mask.empty() ? 0 : static_cast<int>(std::ranges::find(masks_, mask) - masks_.begin()) + 1);
  const std::vector<double> amounts = amounts_in(chain, mask);
  const bool in_kelvin = raw_balance_->applies() && mask.empty();
  raw_balance_->setVisible(in_kelvin);
  raw_balance_->show_chain();
  lens_profile_->setChecked(uses_lens_profile(chain));
  const auto& metadata = document_.image().metadata;
  // The database is read only once it is wanted.
  const std::string lens =
      lens_profile_->isChecked() && metadata ? lens_profile_for(metadata->exif)->name : "";
  lens_profile_->setToolTip(to_qt("Corrects what Lensfun's database knows of the " +
                                  (lens.empty() ? "lens that the EXIF names" : lens)));
  lens_profile_->parentWidget()->setEnabled(mask.empty());
  for (std::size_t i = 0; i < editors_.size(); ++i) {
    editors_[i]->show_value(amounts[i]);
    // A pasted look may bring the relative balance to a camera RAW too.
    if (adjustments()[i].start.operation().name == "white-balance")
      editors_[i]->setVisible(!in_kelvin || amounts[i] != 0 ||
                              editors_[i]->slider().isSliderDown());
  }
}

}  // namespace warplight
