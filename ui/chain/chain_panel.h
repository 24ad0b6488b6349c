#pragma once

#include <QWidget>
#include <vector>

#include "ui/chain/input_histograms.h"

class QLabel;
class QPushButton;
class QScrollArea;
class QVBoxLayout;

namespace warplight {

class AddStepPopup;
class Document;
class StepCard;
struct Profile;

/// The chain as a column of cards, under a button that adds one.
class ChainPanel : public QWidget {
 public:
  explicit ChainPanel(Document& document);

  [[nodiscard]] const std::vector<StepCard*>& cards() const { return cards_; }

  /// Its search finds these too.
  void set_tools(const QList<QAction*>& tools) { tools_ = tools; }
  void offer_steps();
  /// Shows what a frame of the document's own chain says of each step.
  void show_frame(const Frame& frame);
  /// Replaces the times of one frame with a profile's medians.
  void show_profile(const Profile& profile);
  /// Marks a step, and scrolls to it.
  void pick(int step);
  void show_error(int step, const QString& message);
  void clear_errors();

 private:
  /// Keeps the card of any step that is still there, which is quick, and keeps the focus too.
  void rebuild();
  void show_links();
  StepCard* make_card(int step);
  /// How many cards lie above a place on the screen.
  [[nodiscard]] int gap_at(QPoint place) const;
  void mark_gap(QPoint place);
  void reveal(int step);
  void show_times(const std::vector<StepTime>& times);

  Document& document_;
  QPushButton* add_;
  AddStepPopup* popup_ = nullptr;
  QList<QAction*> tools_;
  QWidget* list_;
  QLabel* empty_;
  QWidget* gap_mark_;
  QVBoxLayout* column_;
  QScrollArea* scroll_;
  std::vector<StepCard*> cards_;
  InputHistograms histograms_;
};

}  // namespace warplight
