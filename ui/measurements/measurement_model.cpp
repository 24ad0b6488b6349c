#include "ui/measurements/measurement_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ui/qt_text.h"

namespace warplight {

void MeasurementModel::show_table(std::shared_ptr<const Measurement> table) {
  if (table == table_) return;
  beginResetModel();
  table_ = std::move(table);
  put_in_order();
  endResetModel();
}

void MeasurementModel::sort(int column, Qt::SortOrder order) {
  beginResetModel();
  sorted_by_ = column;
  order_ = order;
  put_in_order();
  endResetModel();
}

void MeasurementModel::put_in_order() {
  rows_.resize(table_ ? table_->rows() : 0);
  std::iota(rows_.begin(), rows_.end(), 0);
  if (sorted_by_ < 0 || sorted_by_ >= columnCount({})) return;
  std::ranges::sort(rows_, {}, [this](int row) {
    const double number = table_->at(row, sorted_by_);
    return std::pair(std::isnan(number) ? 0 : order_ == Qt::AscendingOrder ? number : -number, row);
  });
}

std::optional<double> MeasurementModel::number(int row, std::string_view column) const {
  const auto found = std::ranges::find(table_->columns, column);
  if (found == table_->columns.end()) return std::nullopt;
  return table_->at(rows_.at(row), found - table_->columns.begin());
}

int MeasurementModel::rowCount(const QModelIndex& /*parent*/) const {
  return static_cast<int>(rows_.size());
}

int MeasurementModel::columnCount(const QModelIndex& /*parent*/) const {
  return table_ ? static_cast<int>(table_->columns.size()) : 0;
}

QVariant MeasurementModel::data(const QModelIndex& index, int role) const {
  if (role == Qt::TextAlignmentRole) return int{Qt::AlignRight | Qt::AlignVCenter};
  if (role != Qt::DisplayRole) return {};
  const double number = table_->at(rows_.at(index.row()), index.column());
  if (std::isnan(number)) return "–";
  return QString::number(number, 'g', number == std::floor(number) ? 10 : 6);
}

QVariant MeasurementModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role == Qt::TextAlignmentRole) return int{Qt::AlignRight | Qt::AlignVCenter};
  if (role != Qt::DisplayRole || !table_) return {};
  if (orientation == Qt::Horizontal)
    return capitalised(std::string(table_->columns.at(section))).replace('_', ' ');
  return table_->channels.empty()
             ? QString()
             : capitalised(std::string(table_->channels.at(rows_.at(section))));
}

}  // namespace warplight
