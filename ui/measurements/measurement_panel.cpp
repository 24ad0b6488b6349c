#include "ui/measurements/measurement_panel.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableView>

#include "engine/editing/geometry.h"
#include "engine/editing/vocabulary.h"
#include "engine/raw/developing.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

constexpr int row_height = 22;
constexpr int panel_height = 196;

}  // namespace

MeasurementPanel::MeasurementPanel(Canvas& canvas)
    : canvas_(canvas),
      steps_(new QComboBox),
      summary_(make_elided_label("muted")),
      view_(new QTableView) {
  steps_->setAccessibleName("The step that measures");
  steps_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  auto* copy = new QPushButton("Copy as CSV");
  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(10, 4, 4, 0);
  heading->addWidget(steps_);
  heading->addWidget(summary_, 1);
  heading->addWidget(copy);
  view_->setAccessibleName("Measurements");
  view_->setModel(&model_);
  view_->setSelectionBehavior(QAbstractItemView::SelectRows);
  view_->setSelectionMode(QAbstractItemView::SingleSelection);
  view_->setTabKeyNavigation(false);
  view_->setShowGrid(false);
  view_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  view_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  view_->setSortingEnabled(true);
  view_->verticalHeader()->setMinimumSectionSize(row_height);
  view_->verticalHeader()->setDefaultSectionSize(row_height);
  make_column(this, {view_})->insertLayout(0, heading);
  setFixedHeight(panel_height);
  hide();

  connect(steps_, &QComboBox::activated, this, &MeasurementPanel::show_chosen);
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &MeasurementPanel::mark_row);
  connect(&model_, &QAbstractItemModel::modelReset, this, [this] { canvas_.set_mark({}); });
  connect(view_, &QTableView::activated, this, [this] {
    if (!canvas_.mark().isEmpty()) canvas_.go_to(canvas_.mark().boundingRect().center().toPoint());
  });
  connect(copy, &QPushButton::clicked, this, [this] {
    const Measured chosen{measured_.image, {}, {measured_.tables.at(steps_->currentIndex())}};
    QApplication::clipboard()->setText(to_qt(measurements_csv({&chosen, 1})));
  });
}

void MeasurementPanel::show_frame(const Frame& frame, const QString& source) {
  // A draft is of a reduced picture, whose numbers would be wrong.
  if (frame.is_draft) return;
  measured_ = {source.toStdString(), {}, tables_of(frame.edit.chain, frame.findings)};
  if (measured_.tables.empty()) return clear();
  chain_ = frame.edit.chain;
  source_ = picture_shape(frame.edit.source);
  const int chosen =
      std::clamp<int>(steps_->currentIndex(), 0, static_cast<int>(measured_.tables.size()) - 1);
  steps_->clear();
  for (const StepTable& table : measured_.tables)
    steps_->addItem(to_qt(concat(table.step + 1, ". ", title_of(chain_.at(table.step)))));
  steps_->setCurrentIndex(chosen);
  show_chosen();
  setVisible(has_room_);
}

void MeasurementPanel::clear() {
  measured_.tables.clear();
  model_.show_table(nullptr);
  hide();
}

void MeasurementPanel::set_room(bool has_room) {
  has_room_ = has_room;
  if (!has_room) view_->clearSelection();
  setVisible(has_room && !measured_.tables.empty());
}

void MeasurementPanel::show_chosen() {
  const std::shared_ptr<const Measurement>& table =
      measured_.tables.at(steps_->currentIndex()).table;
  const bool has_blobs = table->channels.empty();
  model_.show_table(table);
  view_->verticalHeader()->setVisible(!has_blobs);
  summary_->setText(
      has_blobs ? to_qt(counted(static_cast<std::int64_t>(table->rows()), "blob") +
                        (table->rows() > 0 ? ". Choose a row to mark it on the picture." : "."))
                : "In the samples' own units.");
  mark_row();
}

void MeasurementPanel::mark_row() try {
  const QModelIndexList chosen = view_->selectionModel()->selectedIndexes();
  const auto number = [&](std::string_view column) {
    return model_.number(chosen.front().row(), column).value_or(0);
  };
  if (chosen.isEmpty() || number("width") == 0) return canvas_.set_mark({});
  const QTransform to_result =
      to_qt(branch_to_result(chain_, measured_.tables.at(steps_->currentIndex()).step, source_));
  canvas_.set_mark(to_result.map(
      QPolygonF(QRectF(number("x"), number("y"), number("width"), number("height")))));
} catch (const Error&) {
  canvas_.set_mark({});  // No matrix says where the blob lies in the result.
}

}  // namespace warplight
