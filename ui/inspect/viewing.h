#pragma once

#include "ui/canvas/canvas.h"
#include "ui/inspect/comparer.h"

namespace warplight {

enum class ViewMode { result, before_after, pair, difference };

/// Decides what the canvas shows of the newest frame, the source and the comparison. Nothing that
/// is chosen here reruns a chain.
class Viewing : public QObject {
  Q_OBJECT

 public:
  struct Choices {
    ViewMode mode = ViewMode::result;
    Split split = Split::wipe;
    std::optional<float> gain;  ///< Without one, it suits the largest error.
    bool is_signed = false;
    int channel = -1;
    bool marks = false;
  };

  Viewing(Canvas& canvas, Comparer& comparer);

  [[nodiscard]] const Choices& choices() const { return choices_; }
  template <class Member, class Value>
  void choose(Member Choices::*member, Value value) {
    choices_.*member = value;
    follow_choices();
  }

  /// `caption` says how the frame falls short of the whole chain's result, if it does.
  void show_frame(const Frame& frame, const QString& caption);
  /// A faulty kernel's output, which stands in for the result. Null for none.
  void show_marked(const std::shared_ptr<const Pyramid>& picture);
  /// A camera's own JPEG, which stands in for everything until it is dropped.
  void show_preview(const Shape& shape, const std::shared_ptr<const Pyramid>& picture);
  void drop_preview();
  /// Shows the other of two sides.
  void flicker();
  /// Once there is a current comparison.
  void go_to_worst();

 signals:
  void chosen();

 private:
  void follow_choices();
  void show(const Frame* arrived = nullptr);
  void prepare_before();
  [[nodiscard]] Side result_side(const QString& name) const;
  [[nodiscard]] std::vector<Side> pair_sides() const;
  [[nodiscard]] Side difference_side(const std::vector<Side>& pair) const;

  Canvas& canvas_;
  Comparer& comparer_;
  Choices choices_;
  std::optional<Frame> frame_;
  QString caption_;
  std::shared_ptr<const Pyramid> marked_;
  std::optional<Side> preview_;
  bool seeks_worst_ = false;
  Image before_source_;
  Chain before_geometry_;
  Shape before_shape_;
  std::shared_ptr<const Pyramid> before_;
  Background background_;
};

}  // namespace warplight
