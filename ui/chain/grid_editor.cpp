#include "ui/chain/grid_editor.h"

#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QSpinBox>
#include <QTableWidget>

#include "core/chain/number_input.h"
#include "core/error.h"
#include "engine/editing/vocabulary.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr int cell_height = 22;
constexpr int least_cell_width = 34;
/// A grid with more rows or columns than this scrolls.
constexpr int cells_in_sight = 7;

/// As a chain's text takes it, so 1/9 will do. A comma is the decimal point, as in a spin box.
std::optional<double> number_in(QString cell) try {
  const auto rows = typed_rows(cell.replace(',', '.').toStdString());
  return rows.size() == 1 && rows[0].size() == 1 ? std::optional(rows[0][0]) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

GridEditor::GridEditor(const Parameter& parameter)
    : parameter_(parameter),
      columns_(make_side("columns", parameter.columns)),
      rows_(make_side("rows", parameter.rows)),
      table_(new QTableWidget) {
  table_->horizontalHeader()->hide();
  table_->horizontalHeader()->setMinimumSectionSize(least_cell_width);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setMinimumSectionSize(cell_height);
  table_->verticalHeader()->setDefaultSectionSize(cell_height);
  table_->setAccessibleName(to_qt(parameter.name));
  table_->setTabKeyNavigation(false);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  connect(table_, &QTableWidget::itemChanged, this, &GridEditor::read_cell);

  auto* layout = new QGridLayout(this);
  layout->setContentsMargins({});
  layout->setColumnStretch(0, 1);
  layout->addWidget(new QLabel(to_qt(title_of(parameter))), 0, 0);
  layout->addWidget(columns_, 0, 1);
  layout->addWidget(new QLabel("×"), 0, 2);
  layout->addWidget(rows_, 0, 3);
  layout->addWidget(table_, 1, 0, 1, 4);

  grid_.columns = columns_->value();
  grid_.cells.resize(static_cast<std::size_t>(columns_->value()) * rows_->value());
  fill_table();
}

QSpinBox* GridEditor::make_side(const char* name, Range range) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setAccessibleName(name);
  box->setToolTip(capitalised(name));
  box->setRange(static_cast<int>(range.low), static_cast<int>(range.high));
  box->setKeyboardTracking(false);
  guard_wheel(box);
  connect(box, &QSpinBox::valueChanged, this, &GridEditor::resize_grid);
  return box;
}

void GridEditor::show_value(const Value& value) {
  const auto* grid = std::get_if<Grid>(&value);
  if (grid == nullptr || *grid == grid_) return;
  grid_ = *grid;
  fill_table();
}

void GridEditor::fill_table() {
  const QSignalBlocker quiet_table(table_);
  const QSignalBlocker quiet_columns(columns_);
  const QSignalBlocker quiet_rows(rows_);
  columns_->setValue(grid_.columns);
  rows_->setValue(grid_.rows());
  table_->setColumnCount(grid_.columns);
  table_->setRowCount(grid_.rows());
  for (int row = 0; row < grid_.rows(); ++row) {
    for (int column = 0; column < grid_.columns; ++column) {
      auto* cell = new QTableWidgetItem(to_qt(number_text(grid_.at(column, row))));
      cell->setTextAlignment(Qt::AlignCenter);
      table_->setItem(row, column, cell);
    }
  }
  const bool scrolls = grid_.columns > cells_in_sight;
  table_->setFixedHeight(std::min(grid_.rows(), cells_in_sight) * cell_height +
                         2 * table_->frameWidth() +
                         (scrolls ? table_->horizontalScrollBar()->sizeHint().height() : 0));
}

void GridEditor::resize_grid() {
  Grid resized{columns_->value(), {}};
  for (int row = 0; row < rows_->value(); ++row) {
    for (int column = 0; column < resized.columns; ++column) {
      const bool kept = row < grid_.rows() && column < grid_.columns;
      resized.cells.push_back(kept ? grid_.at(column, row) : 0);
    }
  }
  show_value(resized);
  emit edited(resized);
}

void GridEditor::read_cell(QTableWidgetItem* cell) {
  double& held = grid_.cells.at(cell->row() * grid_.columns + cell->column());
  const std::optional<double> typed = number_in(cell->text());
  if (typed && parameter_.range.contains(*typed)) held = *typed;
  const QSignalBlocker quiet(table_);
  cell->setText(to_qt(number_text(held)));
  emit edited(grid_);
}

}  // namespace warplight
