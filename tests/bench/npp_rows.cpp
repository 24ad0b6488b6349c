#include "bench/npp_rows.h"

#include "bench/floor_cells.h"
#include "bench/npp_calls.h"
#include "core/plan/instruction.h"

namespace warplight {
namespace {

/// A row that is this close to a copy of its bytes has met its goal, whatever NPP takes.
constexpr double floor_margin = 1.1;

/// The same work with its RGB input as the device holds it.
Work padded(Work work) {
  const Image rgb = std::exchange(work.input, Image({work.input.shape().size, rgba8}));
  for_each_pixel(rgb.shape().bounds(), [&](int x, int y) {
    *std::copy_n(rgb.rows().at(x, y), 3, work.input.rows().at(x, y)) = std::byte{255};
  });
  return work;
}

Image truth_of(const Work& work) {
  const Filter* filter = filter_of(work.plan.passes.front());
  const bool selects = filter != nullptr && (std::holds_alternative<Median>(*filter) ||
                                             std::holds_alternative<Morphology>(*filter));
  if (!selects) return reference_result(work);
  // `reference` would take minutes over all of these, and `cpu` is exact on them.
  Image truth = cpu_result(work);
  check_spots(fetch_from(truth), work, exact);
  return truth;
}

/// Prints a row, and returns how many times as fast as NPP it is, if both were right.
std::optional<double> print_row(Report& report, DeviceTimer& timer, const NppRow& row,
                                const Work& work) {
  const Image truth = truth_of(work);
  FloorCells ours(report, timer, row.label, work, row.route, truth);
  std::optional<NppCall> npp;
  if (const std::string& program = report.options().npp_program; !program.empty()) {
    report.attempt(row.label, [&] {
      CheckResult check;
      if (const std::optional<Tolerance> tolerance = row.npp_tolerance) {
        check = [&, tolerance](const Rows& result) {
          if (row.job.starts_with("bilateral")) return check_npp_bilateral(result, work);
          check_rows(result, truth.rows(), *tolerance);
        };
      }
      npp = fastest_right_call(program, row.job,
                               row.route == DeviceRoute::rows ? padded(work) : work, check);
    });
  }
  std::optional<double> ratio;
  if (npp && ours.cuda_ms) ratio = npp->timing.median_ms / *ours.cuda_ms;
  std::string met = ratio ? "no" : "";
  if (ours.cuda_ms && *ours.cuda_ms <= floor_margin * ours.copy_ms) met = "by the copy";
  if (ratio >= row.goal) met = "yes";
  ours.cells.insert(
      ours.cells.end(),
      {npp ? to_text(npp->timing) : "", ratio ? fixed_text(*ratio, 2) : "", number_text(row.goal),
       met, npp ? npp->name + (row.npp_tolerance ? "" : ", by its own rule") : ""});
  Report::row(ours.cells);
  return ratio;
}

}  // namespace

void print_npp_rows(Report& report, const char* title, const std::vector<NppRow>& all,
                    double mean_goal) {
  DeviceTimer timer;
  Pictures pictures;
  Report::heading(title,
                  FloorCells::columns({"NPP, ms", "× as fast", "Goal", "Met", "NPP's fastest"}), 2);
  std::vector<double> ratios;
  for (const NppRow& row : all) {
    if (!report.wants(row.label)) continue;
    report.attempt(row.label, [&] {
      Work work = pictures.work(row.chain, row.picture);
      if (row.prepare) row.prepare(work);
      if (const auto ratio = print_row(report, timer, row, work)) ratios.push_back(*ratio);
    });
  }
  if (ratios.empty()) return;
  std::ranges::sort(ratios);
  const std::size_t count = ratios.size();
  double log_sum = 0;
  for (const double ratio : ratios) log_sum += std::log(ratio);
  const double mean = std::exp(log_sum / static_cast<double>(count));
  const double median = (ratios[(count - 1) / 2] + ratios[count / 2]) / 2;
  const char* met = mean >= mean_goal ? "yes" : "no";
  Report::row({concat("**Geometric mean and median of ", count, "**"), "", "", "", "", "", "",
               concat("**", fixed_text(mean, 2), ", ", fixed_text(median, 2), "**"),
               number_text(mean_goal), count == all.size() ? met : "", ""});
}

}  // namespace warplight
