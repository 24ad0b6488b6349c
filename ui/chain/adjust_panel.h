#pragma once

#include <QWidget>

#include "ui/document.h"

class QCheckBox;
class QComboBox;
class QToolButton;
class QVBoxLayout;

namespace warplight {

class NumberEditor;
class RawBalanceEditor;

/// The sliders for light, colour and detail, on the whole picture or under the selected mask.
class AdjustPanel : public QWidget {
 public:
  explicit AdjustPanel(Document& document);

  /// A button beside the heading of the Colour section.
  void offer_white_picker(QAction* picker);

 private:
  /// Returns where its sliders go.
  QVBoxLayout* add_section(const QString& title, QVBoxLayout* column);
  [[nodiscard]] Chain following_lens(const Chain& changed) const;
  void show_chain();

  Document& document_;
  QComboBox* targets_;
  QToolButton* picker_;
  RawBalanceEditor* raw_balance_;
  QCheckBox* lens_profile_;
  std::vector<std::string> masks_;
  std::vector<NumberEditor*> editors_;  ///< One for each adjustment.
};

}  // namespace warplight
