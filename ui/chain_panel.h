#pragma once

#include <QWidget>
#include <vector>

class QMenu;
class QScrollArea;

namespace warplight {

class Document;
class StepCard;
struct StepTime;

/// The chain as a column of cards, under a menu of every operation.
class ChainPanel : public QWidget {
 public:
  explicit ChainPanel(Document& document);

  [[nodiscard]] const std::vector<StepCard*>& cards() const { return cards_; }
  [[nodiscard]] QSize sizeHint() const override { return {340, 400}; }

  void show_times(const std::vector<StepTime>& times);
  void show_error(int step, const QString& message);
  void clear_errors();

 private:
  QMenu* make_add_menu();
  void rebuild();
  void reveal(int step);

  Document& document_;
  QScrollArea* scroll_;
  std::vector<StepCard*> cards_;
};

}  // namespace warplight
