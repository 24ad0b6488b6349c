#include "ui/charts/chart_file.h"

#include <qcustomplot.h>

#include <QPdfWriter>

#include "core/error.h"
#include "engine/files/file_bytes.h"
#include "engine/reports/report_files.h"
#include "ui/charts/candidates_drawing.h"
#include "ui/charts/chart.h"
#include "ui/charts/profile_drawings.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr int page_width = 1100;
constexpr int margin = 12;

bool has_suffix(const std::string& path, std::string_view suffix) {
  return lower_case(path).ends_with(suffix);
}

/// A chart that stands by itself: under the verdict, and what was measured and where.
class Page {
 public:
  Page(const Profile& profile, ProfileView view) {
    const Machine& machine = profile.machine;
    const ProfiledImage& image = profile.images.front();
    above_ = to_qt(concat(profile.images.size() > 1 ? concat(profile.images.size(), " images")
                                                    : concat(image.name, ", ", image.shape),
                          "  ·  ", machine.gpu, machine.gpu.empty() ? "" : "  ·  ", machine.cpu,
                          ", ", machine.threads, " threads\n", profile.chain));
    if (view == ProfileView::phases) {
      verdict_ = to_qt(profile.verdict);
      below_ = to_qt(concat(join(profile.notes, " "), " ", join(profile.warnings, " "))).trimmed();
    }
    chart_.draw(drawing_of(profile, view));
    font_.setPixelSize(13);
  }

  explicit Page(const CodeReport& report)
      : verdict_(to_qt(verdict_of(report))), above_(to_qt(report.machine.gpu)) {
    chart_.draw(candidates_drawing(report));
    font_.setPixelSize(13);
  }

  [[nodiscard]] QSize size() const {
    return {page_width,
            height_of(verdict_) + height_of(above_) + chart_height() + height_of(below_)};
  }

  /// Leaves the painter at the page's foot.
  void paint(QCPPainter& painter) const {
    painter.fillRect(QRect({}, size()), chart_.palette().window());
    write(painter, verdict_);
    write(painter, above_);
    painter.save();
    chart_.paint(painter, {page_width, chart_height()});
    painter.restore();
    painter.translate(0, chart_height());
    write(painter, below_);
  }

 private:
  [[nodiscard]] int chart_height() const {
    return std::clamp(chart_.minimumHeight() * 5 / 4, 280, 4000);
  }
  [[nodiscard]] static QRect column() { return {margin, margin / 2, page_width - 2 * margin, 120}; }
  [[nodiscard]] int height_of(const QString& text) const {
    const int lines = QFontMetrics(font_).boundingRect(column(), Qt::TextWordWrap, text).height();
    return text.isEmpty() ? 0 : margin + std::min(lines, column().height());
  }
  void write(QCPPainter& painter, const QString& text) const {
    painter.setFont(font_);
    painter.setPen(chart_.palette().windowText().color());
    painter.drawText(column(), Qt::TextWordWrap, text);
    painter.translate(0, height_of(text));
  }

  Chart chart_;
  QFont font_;
  QString verdict_;
  QString above_;
  QString below_;
};

void write_png(const std::list<Page>& pages, QIODevice& file) {
  constexpr int scale = 2;
  int height = 0;
  for (const Page& page : pages) height += page.size().height();
  QImage image(QSize(page_width, height) * scale, QImage::Format_RGB32);
  QCPPainter painter(&image);
  painter.scale(scale, scale);
  painter.setModes(QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
  for (const Page& page : pages) page.paint(painter);
  painter.end();
  image.setText("Software", to_qt(chart_label));
  if (!image.save(&file, "PNG")) throw Error("the chart is too large to draw");
}

void write_pdf(const std::list<Page>& pages, QIODevice& file) {
  QPdfWriter writer(&file);
  writer.setCreator("Warplight");
  writer.setResolution(72);
  QCPPainter painter;
  for (const Page& page : pages) {
    writer.setPageLayout({QPageSize(page.size(), QPageSize::Point, {}, QPageSize::ExactMatch),
                          QPageLayout::Portrait,
                          {}});
    painter.isActive() ? writer.newPage() : painter.begin(&writer);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching |
                     QCPPainter::pmNonCosmetic);
    painter.resetTransform();
    page.paint(painter);
  }
}

void write_pages(const std::list<Page>& pages, const std::string& path) {
  check_chart_path(path);
  QBuffer file;
  file.open(QIODevice::WriteOnly);
  (has_suffix(path, ".png") ? write_png : write_pdf)(pages, file);
  write_file(path, file.data().toStdString());
}

}  // namespace

void check_chart_path(const std::string& path) {
  if (has_suffix(path, ".png") || has_suffix(path, ".pdf")) return;
  throw Error(concat("cannot write ", path, ": a chart's name must end in .png or .pdf"));
}

void save_charts(const Profile& profile, const ProfileViews& views, const std::string& path) {
  std::list<Page> pages;
  for (const ProfileView view : views) pages.emplace_back(profile, view);
  write_pages(pages, path);
}

void save_chart(const CodeReport& report, const std::string& path) {
  std::list<Page> pages;
  pages.emplace_back(report);
  write_pages(pages, path);
}

}  // namespace warplight
