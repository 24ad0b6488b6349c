#pragma once

#include "ui/chain/parameter_editor.h"

class QSpinBox;
class QTableWidget;
class QTableWidgetItem;

namespace warplight {

/// A table of numbers, with boxes for its width and height.
class GridEditor final : public ParameterEditor {
 public:
  explicit GridEditor(const Parameter& parameter);

  void show_value(const Value& value) override;

 private:
  QSpinBox* make_side(const char* name, Range range);
  void fill_table();
  void resize_grid();
  void read_cell(QTableWidgetItem* cell);

  const Parameter& parameter_;
  Grid grid_;
  QSpinBox* columns_;
  QSpinBox* rows_;
  QTableWidget* table_;
};

}  // namespace warplight
