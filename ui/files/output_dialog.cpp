#include "ui/files/output_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "engine/editing/scaling.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

std::string chosen(const QComboBox* box) { return box->currentData().toString().toStdString(); }

QComboBox* make_choice(std::initializer_list<std::pair<const char*, const char*>> items) {
  auto* box = new QComboBox;
  for (const auto& [text, data] : items) box->addItem(text, QString(data));
  return box;
}

/// 0 stands for the usual quality, so the arrows go on from that.
class QualityBox : public QSpinBox {
 public:
  void stepBy(int steps) override {
    if (value() == 0) setValue(SaveOptions::usual_quality);
    QSpinBox::stepBy(steps);
  }

 protected:
  [[nodiscard]] StepEnabled stepEnabled() const override {
    return QSpinBox::stepEnabled() | StepDownEnabled;
  }
};

void name(QWidget* control, const QString& text) {
  control->setObjectName(text);
  control->setAccessibleName(text);
}

}  // namespace

OutputDialog::OutputDialog(const QString& title, const QString& verb, QWidget* parent)
    : QDialog(parent),
      form_(new QFormLayout),
      format_(make_choice({{"PNG", "png"},
                           {"JPEG", "jpg"},
                           {"TIFF", "tif"},
                           {"WebP", "webp"},
                           {"AVIF", "avif"},
                           {"PNM", "pnm"}})),
      quality_(new QualityBox),
      depth_(make_choice(
          {{"As the picture", ""}, {"8-bit", "8"}, {"16-bit", "16"}, {"Float", "float"}})),
      colours_(make_choice(
          {{"As the picture", ""}, {"sRGB", ""}, {"Display P3", ""}, {"Adobe RGB", ""}})),
      max_kb_(new QSpinBox),
      side_(make_choice({{"Full size", ""},
                         {"Long edge", "long-edge"},
                         {"Width", "width"},
                         {"Height", "height"},
                         {"Scale", "scale"}})),
      length_(new QSpinBox),
      metadata_(new QCheckBox("Keep the ICC profile, EXIF, &XMP and IPTC")),
      private_(new QCheckBox("Keep the l&ocation and serial numbers too")),
      refusal_(make_paragraph("error")) {
  setWindowTitle(title);
  setMinimumWidth(600);
  quality_->setRange(0, 100);
  quality_->setSpecialValueText(
      to_qt(concat(SaveOptions::usual_quality, " (a lossless WebP or AVIF stays lossless)")));
  max_kb_->setRange(0, 1'000'000);
  max_kb_->setSingleStep(100);
  max_kb_->setSuffix(" kB");
  max_kb_->setSpecialValueText("Any");
  max_kb_->setToolTip("The quality is lowered until the file fits");
  length_->setRange(1, 1'000'000);
  metadata_->setChecked(true);
  name(metadata_, "Metadata");
  name(private_, "Location");
  metadata_->setToolTip("Without the profile, the colours are converted to sRGB");
  connect(metadata_, &QCheckBox::toggled, private_, &QWidget::setEnabled);
  for (const auto& [label, control] :
       std::initializer_list<std::pair<QString, QWidget*>>{{"&Format", format_},
                                                           {"&Quality", quality_},
                                                           {"&Max. file size", max_kb_},
                                                           {"&Colours", colours_},
                                                           {"&Depth", depth_},
                                                           {"&Size", side_},
                                                           {"&Length", length_}}) {
    name(control, label.mid(1));
    form_->addRow(label, control);
  }
  form_->addRow({}, metadata_);
  form_->addRow({}, private_);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText(verb);
  QPushButton* web = buttons->addButton("Set for the &web", QDialogButtonBox::ResetRole);
  web->setAutoDefault(false);
  web->setToolTip("JPEG of quality 85 in sRGB, at most 2048 pixels long");
  connect(web, &QPushButton::clicked, this, &OutputDialog::set_for_the_web);
  auto* column = new QVBoxLayout(this);
  column->addLayout(form_);
  column->addWidget(refusal_, 1);
  column->addWidget(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(this, &QDialog::finished, refusal_, &QLabel::clear);
  connect(format_, &QComboBox::currentIndexChanged, this, &OutputDialog::refresh);
  connect(side_, &QComboBox::currentIndexChanged, this, [this] {
    const std::string side = chosen(side_);
    constexpr int for_the_web = 2048;
    length_->setValue(side == "long-edge" ? for_the_web
                      : side == "scale"   ? 100
                      : side == "height"  ? result_.height
                                          : result_.width);
    refresh();
  });
  refresh();
}

void OutputDialog::set_for_the_web() {
  constexpr int web_quality = 85;
  format_->setCurrentIndex(format_->findData("jpg"));
  emit format_->activated(format_->currentIndex());
  quality_->setValue(web_quality);
  colours_->setCurrentIndex(static_cast<int>(OutputColours::srgb));
  depth_->setCurrentIndex(0);
  // Choosing the side again sets its usual length.
  side_->setCurrentIndex(0);
  side_->setCurrentIndex(side_->findData("long-edge"));
}

void OutputDialog::refresh() {
  quality_->setEnabled(chosen(format_).empty() || is_lossy(chosen(format_)));
  max_kb_->setEnabled(quality_->isEnabled());
  form_->setRowVisible(length_, !chosen(side_).empty());
  length_->setSuffix(chosen(side_) == "scale" ? " %" : " px");
  length_->setAccessibleName(side_->currentText());
  qobject_cast<QLabel*>(form_->labelForField(length_))->setText(side_->currentText());
}

void OutputDialog::set_result_size(Size size) {
  result_ = size;
  side_->setItemText(0, to_qt("Full size, " + to_text(size)));
}

QLineEdit* OutputDialog::add_path(const QString& label, const std::vector<Browse>& buttons) {
  auto* line = new QLineEdit;
  name(line, QString(label).remove('&'));
  auto* row = new QHBoxLayout;
  row->addWidget(line, 1);
  auto* heading = new QLabel(label);
  heading->setBuddy(line);
  form_->insertRow(paths_++, heading, row);
  // Tab goes down the dialog, and these are made after the rows below them.
  const auto before_format = [this](QWidget* control) {
    setTabOrder(format_, control);
    setTabOrder(control, format_);
  };
  before_format(line);
  for (const Browse& browse : buttons) {
    auto* button = new QPushButton(browse.text);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, browse.action);
    row->addWidget(button);
    before_format(button);
  }
  return line;
}

void OutputDialog::refuse(const QString& why) { refusal_->setText(why); }

Output OutputDialog::output() const {
  const double length = length_->value() / (chosen(side_) == "scale" ? 100. : 1.);
  SaveOptions save{.strip_metadata = !metadata_->isChecked(),
                   .keep_private = private_->isChecked(),
                   .colours = static_cast<OutputColours>(colours_->currentIndex())};
  if (max_kb_->isEnabled() && max_kb_->value() > 0) save.max_kb = max_kb_->value();
  if (quality_->value() > 0) save.quality = quality_->value();
  if (depth_->currentIndex() > 0) save.depth = static_cast<Depth>(depth_->currentIndex() - 1);
  return {chosen(format_), output_steps(chosen(side_), length), save};
}

}  // namespace warplight
