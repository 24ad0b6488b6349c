#pragma once

#include <QListWidget>

namespace warplight {

class Profiler;

/// The profiled chain as its graph, from the top down, with what each step costs beside it.
class CostGraph final : public QListWidget {
  Q_OBJECT

 public:
  /// From the row of the step that makes an image to that of one which reads it. Row 0 is the
  /// source.
  struct Edge {
    int from;
    int to;
    bool is_picture;  ///< It is what the step works on, and no mask or second image.

    bool operator==(const Edge&) const = default;
  };

  explicit CostGraph(const Profiler& profiler);

  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  void pick(int step) { setCurrentRow(step + 1); }

 signals:
  void picked(int step);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Node {
    QString title;
    int lane = 0;
    std::optional<double> ms = {};
  };

  void show_profile();
  [[nodiscard]] QPointF place_of(int row) const;
  void paint_edges(QPainter& painter) const;
  void paint_row(QPainter& painter, int row) const;

  const Profiler& profiler_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  double total_ms_ = 0;
  double most_ms_ = 0;
};

}  // namespace warplight
