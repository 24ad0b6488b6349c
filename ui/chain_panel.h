#pragma once

#include <QWidget>
#include <vector>

#include "ui/input_histograms.h"

class QMenu;
class QScrollArea;

namespace warplight {

class Document;
class StepCard;
struct Profile;

/// The chain as a column of cards, under a menu of every operation.
class ChainPanel : public QWidget {
 public:
  explicit ChainPanel(Document& document);

  [[nodiscard]] const std::vector<StepCard*>& cards() const { return cards_; }
  [[nodiscard]] QSize sizeHint() const override { return {365, 400}; }

  /// Shows what a frame of the document's own chain says of each step.
  void show_frame(const Frame& frame);
  /// Replaces the times of one frame with a profile's medians.
  void show_profile(const Profile& profile);
  /// Marks a step, and scrolls to it.
  void pick(int step);
  void show_error(int step, const QString& message);
  void clear_errors();

 private:
  QMenu* make_add_menu();
  void rebuild();
  void reveal(int step);
  void show_times(const std::vector<StepTime>& times);

  Document& document_;
  QScrollArea* scroll_;
  std::vector<StepCard*> cards_;
  InputHistograms histograms_;
};

}  // namespace warplight
