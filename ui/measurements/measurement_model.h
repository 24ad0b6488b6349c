#pragma once

#include <QAbstractTableModel>

#include "core/plan/measurement.h"

namespace warplight {

/// One step's table, in any order of its rows.
class MeasurementModel : public QAbstractTableModel {
 public:
  void show_table(std::shared_ptr<const Measurement> table);
  /// The number under that heading in a row as it is shown, if the table has such a column.
  [[nodiscard]] std::optional<double> number(int row, std::string_view column) const;

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation,
                                    int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  void put_in_order();

  std::shared_ptr<const Measurement> table_;
  std::vector<int> rows_;
  int sorted_by_ = -1;
  Qt::SortOrder order_ = Qt::AscendingOrder;
};

}  // namespace warplight
