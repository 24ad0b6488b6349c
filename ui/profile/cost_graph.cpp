#include "ui/profile/cost_graph.h"

#include <QPainter>
#include <QPainterPath>

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
#include "engine/editing/vocabulary.h"
#include "engine/profiling/steps.h"
#include "ui/charts/colours.h"
#include "ui/profile/profiler.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr int row_height = 30;
constexpr int lane_width = 16;
/// The picture's own line, other pictures, and masks.
constexpr int lanes = 3;
constexpr std::array<QRgb, lanes> lane_colours = {0xdadada, 0x56b4e9, 0xf08080};

}  // namespace

CostGraph::CostGraph(const Profiler& profiler) : profiler_(profiler) {
  setAccessibleName("Cost of each step");
  setFrameShape(NoFrame);
  setMinimumWidth(350);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollMode(ScrollPerPixel);
  connect(&profiler, &Profiler::profile_changed, this, &CostGraph::show_profile);
  connect(&profiler, &Profiler::status_changed, viewport(), qOverload<>(&QWidget::update));
  connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row > 0) emit picked(row - 1);
  });
}

void CostGraph::show_profile() try {
  clear();
  nodes_ = {{"The image"}};
  edges_.clear();
  const Profile& profile = *profiler_.profile();
  const Chain chain = profiler_.opened().isEmpty() ? profiler_.chain() : parse_chain(profile.chain);
  const Links links(chain);
  const std::vector<int> main_line = links.main_line();
  const std::vector<int> used = links.used();
  const std::map<int, double> costs = step_costs(profile.steps);
  total_ms_ = most_ms_ = 0;
  for (int i = 0; i < std::ssize(chain); ++i) {
    const Step& step = chain[i];
    const bool makes_mask = step.operation().makes_mask();
    const bool runs = std::ranges::count(used, i) > 0;
    Node& node = nodes_.emplace_back(
        Node{to_qt(concat(i + 1, ". ", title_of(step), step.has("as") ? " as " : "",
                          step.text("as"), runs ? "" : ", not run")),
             std::ranges::count(main_line, i) > 0 ? 0
             : makes_mask                         ? 2
                                                  : 1});
    if (costs.contains(i)) node.ms = costs.at(i);
    total_ms_ += node.ms.value_or(0);
    most_ms_ = std::max(most_ms_, node.ms.value_or(0));
    if (!runs) continue;
    edges_.push_back({links.steps[i].picture + 1, i + 1, !makes_mask});
    for (const auto& [parameter, maker] : links.steps[i].named)
      edges_.push_back({maker + 1, i + 1, false});
  }
  for (const Node& node : nodes_) {
    auto* item = new QListWidgetItem(this);
    item->setSizeHint({1, row_height});
    item->setData(Qt::AccessibleTextRole,
                  node.ms ? node.title + ", " + ms_text(*node.ms) : node.title);
    item->setToolTip(profile.run(BackendKind::cuda) != nullptr ? "Its part of the GPU's kernel time"
                                                               : "Its part of the CPU's time");
  }
} catch (const Error&) {
  nodes_.clear();  // A saved profile's chain may be one that this release cannot read.
}

QPointF CostGraph::place_of(int row) const {
  return {lane_width * (nodes_.at(row).lane + 1.), QRectF(visualItemRect(item(row))).center().y()};
}

void CostGraph::paint_edges(QPainter& painter) const {
  for (const auto& [from, to, is_picture] : edges_) {
    const QPointF start = place_of(from);
    const QPointF end = place_of(to);
    const int lane = std::max(nodes_[from].lane, nodes_[to].lane);
    // It goes round the nodes that lie on its way.
    const bool is_blocked = std::any_of(nodes_.begin() + from + 1, nodes_.begin() + to,
                                        [&](const Node& node) { return node.lane == lane; });
    const double x = lane_width * (lane + 1.) + (is_blocked ? 0.7 * lane_width : 0);
    QPainterPath path(start);
    path.cubicTo({x, start.y() + row_height / 2.}, {x, end.y() - row_height / 2.}, end);
    painter.strokePath(
        path, QPen(QColor(lane_colours.at(lane)), 1.5, is_picture ? Qt::SolidLine : Qt::DotLine));
  }
}

void CostGraph::paint_row(QPainter& painter, int row) const {
  const Node& node = nodes_.at(row);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(lane_colours.at(node.lane)));
  painter.drawEllipse(place_of(row), 4, 4);
  QRectF line = visualItemRect(item(row));
  line.setLeft(lane_width * (lanes + 1));
  line.setRight(viewport()->width() - 8);
  const QString figure =
      node.ms ? ms_text(*node.ms) +
                    QString("  %1%").arg(qRound(100 * *node.ms / std::max(total_ms_, 1e-12)), 3)
              : QString();
  if (node.ms) {
    painter.fillRect(
        QRectF(line.left(), line.bottom() - 6, line.width() * *node.ms / std::max(most_ms_, 1e-12),
               3),
        node.ms == most_ms_ ? colour_of(SpanKind::kernel) : ChartColour::other.lighter());
  }
  line.adjust(0, 0, 0, -3);
  painter.setPen(palette().text().color());
  painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, figure);
  painter.drawText(line, Qt::AlignVCenter,
                   fontMetrics().elidedText(
                       node.title, Qt::ElideRight,
                       qRound(line.width()) - fontMetrics().horizontalAdvance(figure + ' ')));
}

void CostGraph::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  if (nodes_.empty())
    return painter.drawText(viewport()->rect(), Qt::AlignCenter, "Not measured yet.");
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setOpacity(profiler_.is_current() ? 1 : 0.4);
  if (currentItem() != nullptr) {
    QRect chosen = visualItemRect(currentItem());
    chosen.setWidth(viewport()->width());
    painter.fillRect(chosen, QColor(0x2c3c4c));
  }
  paint_edges(painter);
  for (int row = 0; row < count(); ++row) paint_row(painter, row);
}

}  // namespace warplight
