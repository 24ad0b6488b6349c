#include "bench/checks.h"
#include "bench/opencv_rows.h"
#include "bench/tables.h"
#include "bench/timing.h"
#include "cpu/mat.h"

namespace warplight {
namespace {

/// The two take turns, so that whatever else the machine is doing slows both alike.
std::pair<Samples, Samples> time_in_turns(CpuRun& cpu, const OpenCvCalls& calls, Mats& mats) {
  constexpr Runs runs{.least = 3, .most = 15, .budget_ms = 400};
  cpu();
  calls(mats);
  Samples ours;
  Samples theirs;
  for (const double first = now_ms(); runs.want_more(ours.count(), now_ms() - first);) {
    ours.add(cpu());
    theirs.add(elapsed_ms([&] { calls(mats); }));
  }
  return {ours, theirs};
}

void check_both(const OpenCvRow& row, const Work& work, const Image& ours, const Image& theirs) {
  const bool whole = std::ranges::any_of(work.plan.passes, &Pass::sees_whole_image);
  const Image truth = whole ? reference_result(work) : Image();
  const auto check = [&](const char* who, const Image& result, const Tolerance& tolerance) {
    try {
      if (whole) return check_rows(result.rows(), truth.rows(), tolerance);
      check_spots(fetch_from(result), work, tolerance);
    } catch (const Error& error) {
      throw Error(concat(who, " is wrong: ", error.what()));
    }
  };
  const Tolerance tolerance = tolerance_of(work.chain, BackendKind::cpu);
  check("cpu", ours, tolerance);
  check("OpenCV", theirs, row.tolerance.value_or(tolerance));
}

void print_row(const OpenCvRow& row, const std::string& label, const Work& work) {
  CpuRun cpu(work);
  const Image theirs(work.plan.output());
  Mats mats{mat_of(work.input.rows()), work.second.empty() ? cv::Mat() : mat_of(work.second.rows()),
            mat_of(theirs.rows())};
  const auto [cpu_times, opencv_times] = time_in_turns(cpu, row.calls, mats);
  check_both(row, work, cpu.result(), theirs);
  const double ratio = opencv_times.median() / cpu_times.median();
  std::string met = "avoids this call";
  if (row.goal) met = ratio >= *row.goal ? "yes" : "no";
  Report::row({label, to_text(work.input.shape().format),
               to_text(Timing{cpu_times.median(), cpu_times.spread()}),
               to_text(Timing{opencv_times.median(), opencv_times.spread()}), fixed_text(ratio, 2),
               row.goal ? fixed_text(*row.goal, 2) : "", met});
}

}  // namespace

void print_opencv_table(Report& report) {
  Pictures pictures;
  Report::heading(concat("Against OpenCV ", cv::getVersionString(), ", on opaque ",
                         to_text(full_size), " images"),
                  {"Work", "Image", "cpu, ms", "OpenCV, ms", "× as fast", "Goal", "Met"}, 2);
  for (const OpenCvRow& row : opencv_rows()) {
    const std::string label = row.label.empty() ? Report::code(row.chain) : row.label;
    for (const Format format : row.formats) {
      const std::string name = concat(label, " ", to_text(format));
      if (!report.wants(name)) continue;
      report.attempt(name, [&] {
        print_row(row, label, pictures.work(row.chain, {{full_size, format}, row.noise}));
      });
    }
  }
}

}  // namespace warplight
