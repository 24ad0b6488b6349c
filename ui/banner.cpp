#include "ui/banner.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QToolButton>

#include "ui/theme.h"

namespace warplight {
namespace {

constexpr int mention_ms = 6000;
constexpr int unnoticed_ms = 400;

}  // namespace

Banner::Banner(const char* role)
    : row_(new QHBoxLayout(this)), text_(make_paragraph(role)), progress_(new QProgressBar) {
  setProperty("role", "banner");
  text_->setObjectName(role);
  progress_->setAccessibleName("Progress");
  progress_->setTextVisible(false);
  progress_->setFixedSize(140, 8);
  QToolButton* dismiss = make_sign_button("×", "Dismiss");
  connect(dismiss, &QToolButton::clicked, this, [this] { say({}); });
  dismiss_ = dismiss;
  toggle_.setSingleShot(true);
  connect(&toggle_, &QTimer::timeout, this, [this] { setVisible(isHidden()); });

  row_->setContentsMargins(12, 4, 4, 4);
  row_->addWidget(text_, 1);
  row_->addWidget(progress_);
  row_->addWidget(dismiss);
  hide();
}

void Banner::say(const QString& message, const std::vector<Offer>& offers) {
  if (message.isEmpty() && text_->text().isEmpty()) return;
  fill(message, offers);
  setVisible(!message.isEmpty());
}

void Banner::fill(const QString& message, const std::vector<Offer>& offers) {
  toggle_.stop();
  text_->setText(message);
  progress_->hide();
  dismiss_->show();
  for (QPushButton* button : std::exchange(buttons_, {})) {
    button->hide();
    button->deleteLater();  // It may be the caller.
  }
  for (const Offer& offer : offers) {
    QPushButton* button = buttons_.emplace_back(new QPushButton(offer.text));
    button->setObjectName(offer.text);
    row_->insertWidget(row_->count() - 1, button);
    connect(button, &QPushButton::clicked, this, [this, take = offer.take] {
      say({});
      take();
    });
  }
}

void Banner::mention(const QString& message, const std::vector<Offer>& offers) {
  say(message, offers);
  toggle_.start(mention_ms);
}

void Banner::begin_work(const QString& message, const std::function<void()>& cancel) {
  fill(message, {{"Cancel", cancel}});
  show_work(message);
  progress_->show();
  dismiss_->hide();
  if (isHidden()) toggle_.start(unnoticed_ms);
}

void Banner::show_work(const QString& message, std::optional<double> share) {
  constexpr int steps = 1000;
  text_->setText(message);
  progress_->setMaximum(share ? steps : 0);
  progress_->setValue(qRound(steps * share.value_or(0)));
}

Banners::Banners() {
  make_column(this, {&chain_error, &error, &export_error, &batch_error, &trust, &reading, &source,
                     &recovery, &batch, &partial_view})
      ->setSpacing(0);
  make_column(&passing, {&news, &opening, &exporting})->setSpacing(0);
  constexpr int room_for_a_sides_label = 100;
  passing.setContentsMargins(room_for_a_sides_label, 0, room_for_a_sides_label, 0);
}

}  // namespace warplight
