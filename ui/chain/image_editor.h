#pragma once

#include "ui/chain/parameter_editor.h"

class QComboBox;

namespace warplight {

/// A list of what a step can read: nothing, each earlier result that has a name, and a file. It has
/// those of them that the parameter takes.
class ImageEditor final : public ParameterEditor {
 public:
  static constexpr int control_width = 160;

  explicit ImageEditor(const Parameter& parameter);

  void show_value(const Value& value) override;
  void show_names(const std::vector<std::string>& names) override;

 private:
  void fill_list();
  void choose(int index);

  const Parameter& parameter_;
  QComboBox* list_;
  std::vector<std::string> names_;
  Value shown_;
  /// One for each entry, except the one that asks for a file.
  std::vector<Value> values_;
};

}  // namespace warplight
