#include <cmath>

#include "core/text.h"
#include "engine/profiling/reports.h"

namespace warplight {
namespace {

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless it starts with '.
std::string cell(std::string_view text) {
  const bool like_a_formula = text.find_first_of("=+-@\t\r") == 0;
  return concat('"', like_a_formula ? "'" : "", join(split(text, '"'), "\"\""), '"');
}

std::string cell(double number) { return std::isnan(number) ? "" : number_text(number); }

class Sheet {
 public:
  explicit Sheet(const Profile& profile)
      : job_(concat(cell(profile.images.front().name), ",", cell(profile.chain))) {}

  void add(std::string_view view, std::string_view backend, std::string_view kind,
           std::string_view name, const Figure& time, std::size_t bytes,
           double x = Figure::unknown) {
    text_ +=
        join(std::array{cell(view), cell(backend), cell(kind), cell(name), cell(time.median),
                        concat(bytes), concat(time.count), cell(time.mean), cell(time.variance),
                        cell(time.uncertainty), cell(time.minimum), cell(time.p95), cell(x), job_},
             ",") +
        "\r\n";
  }

  /// Excel takes a file for UTF-8 only if it has a byte-order mark, which scripts would rather not
  /// meet.
  [[nodiscard]] std::string text() const {
    const bool ascii = std::ranges::all_of(text_, [](unsigned char byte) { return byte < 0x80; });
    return (ascii ? "" : "\xEF\xBB\xBF") + text_;
  }

 private:
  std::string job_;
  std::string text_ =
      "view,backend,kind,name,median_ms,bytes,samples,mean_ms,variance_ms2,uncertainty_ms,min_ms,"
      "p95_ms,x,image,chain\r\n";
};

}  // namespace

std::string profile_csv(const Profile& profile, const ProfileViews& views) {
  Sheet sheet(profile);
  for (const Run& run : profile.runs) {
    for (const Phase& phase : run.phases) {
      sheet.add("phases", name_of(run.backend), name_of(phase.kind), phase.name, phase.time,
                phase.bytes);
    }
    for (const Phase& phase : run.jpeg_phases) {
      sheet.add("jpeg", name_of(run.backend), name_of(phase.kind), phase.name, phase.time,
                phase.bytes);
    }
  }
  if (views.contains(ProfileView::steps)) {
    for (const PassFigures& pass : profile.steps.passes) {
      const char* kind = pass.alone ? "alone" : "pass";
      if (pass.gpu) sheet.add("steps", "cuda", kind, pass.name, *pass.gpu, pass.bytes);
      if (!pass.cpu) continue;
      sheet.add("steps", name_of(profile.runs.back().backend), kind, pass.name, *pass.cpu,
                pass.bytes);
    }
  }
  if (views.contains(ProfileView::sweep) && profile.sweep) {
    for (const Series& series : profile.sweep->series) {
      for (const SweepPoint& point : series.points) {
        sheet.add("sweep", series.name.starts_with("GPU") ? "cuda" : lower_case(series.name),
                  profile.sweep->label, series.name, point.time, 0, point.x);
      }
    }
  }
  if (views.contains(ProfileView::transfers)) {
    for (const Transfer& row : profile.transfers) {
      sheet.add("transfers", "cuda", row.group, row.method, row.time, row.bytes);
    }
  }
  return sheet.text();
}

}  // namespace warplight
