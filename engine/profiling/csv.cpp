#include "engine/reports/csv.h"

#include "engine/profiling/reports.h"

namespace warplight {
namespace {

class Sheet {
 public:
  explicit Sheet(const Profile& profile)
      : job_(concat(csv_cell(profile.images.front().name), ",", csv_cell(profile.chain))) {}

  void add(std::string_view view, std::string_view backend, std::string_view kind,
           std::string_view name, const Figure& time, std::size_t bytes,
           double x = Figure::unknown) {
    text_ +=
        join(std::array{csv_cell(view), csv_cell(backend), csv_cell(kind), csv_cell(name),
                        csv_cell(time.median), concat(bytes), concat(time.count),
                        csv_cell(time.mean), csv_cell(time.variance), csv_cell(time.uncertainty),
                        csv_cell(time.minimum), csv_cell(time.p95), csv_cell(x), job_},
             ",") +
        "\r\n";
  }

  [[nodiscard]] std::string text() const { return csv_file(text_); }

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
        sheet.add("sweep", series.is_of_gpu() ? "cuda" : lower_case(series.name),
                  profile.sweep->label, series.name, point.time, 0, point.x);
      }
    }
  }
  if (views.contains(ProfileView::transfers)) {
    for (const Transfer& row : profile.transfers) {
      sheet.add("transfers", "cuda", row.group, row.method, row.time, row.bytes);
    }
  }
  for (const FrameRate& rate : profile.frames) {
    sheet.add("frames", name_of(rate.backend), "interval", "between frames", rate.interval, 0);
    sheet.add("frames", name_of(rate.backend), "latency", "at full rate", rate.latency, 0);
    sheet.add("frames", name_of(rate.backend), "latency", "of a lone frame", rate.lone_latency, 0);
  }
  return sheet.text();
}

}  // namespace warplight
