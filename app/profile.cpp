#include <cmath>

#include "app/command.h"
#include "app/status_line.h"
#include "core/chain/links.h"
#include "engine/files/raw_layout.h"
#include "engine/files/step_files.h"
#include "engine/profiling/baseline.h"
#include "engine/profiling/profiler.h"
#include "engine/raw/developing.h"
#include "engine/raw/recognition.h"
#include "engine/reports/report_files.h"
#include "engine/run/host_memory.h"
#include "ui/charts/chart_file.h"
#include "ui/windowless.h"

namespace warplight {
namespace {

ProfileViews views_of(const ProfileArguments& arguments) {
  ProfileViews views;
  for (std::size_t i = 0; i < profile_view_names.size(); ++i) {
    const auto names_it = [&](const std::string& name) {
      return name == "all" || name == profile_view_names.at(i);
    };
    if (std::ranges::any_of(arguments.views, names_it)) views.insert(static_cast<ProfileView>(i));
  }
  if (!arguments.sweep.empty()) views.insert(ProfileView::sweep);
  if (views.empty()) views.insert(ProfileView::phases);
  return views;
}

/// Measuring takes a while, so whatever would fail after it fails before.
void check_files(const JobArguments& job, const ProfileArguments& arguments, const Chain& chain) {
  if (!arguments.chart.empty()) check_chart_path(arguments.chart);
  std::vector<std::string> inputs = job.inputs(chain);
  inputs.insert(inputs.end(), arguments.images.begin(), arguments.images.end());
  const std::vector<ReportFile> reports = {{arguments.json, ReportKind::profile},
                                           {arguments.csv, ReportKind::table},
                                           {arguments.trace, ReportKind::trace},
                                           {arguments.chart, ReportKind::chart}};
  check_reports(reports, inputs, arguments.overwrite);
  for (const ReportFile& report : reports) {
    if (!arguments.overwrite)
      refuse_same_file(arguments.baseline, report.path,
                       "give another name, or --overwrite to replace the baseline");
  }
  for (const std::string& image : arguments.images) {
    if (image == "-")
      throw Error(
          "profile repeats one frame, so it reads no pipe; give it a file with a frame, or "
          "sample:WIDTHxHEIGHT, and --view frames");
    const ImageReader reader(image);
    const Shape shape = reader.shape();
    try {
      check_fits_in_memory(plan_chain(fitted_to(chain, shape.format, reader.header()), shape),
                           BackendKind::cpu);
    } catch (const Error& error) {
      throw arguments.images.size() > 1 ? Error(concat(image, ": ", error.what())) : error;
    }
  }
}

}  // namespace

int profile_command(const JobArguments& job, const ProfileArguments& arguments, char* program) {
  Chain chain = StepFiles(job.chain.trust()).load(job.chain.load());
  // A sweep counts the steps as the report does.
  if (is_camera_raw(arguments.images.front()))
    chain = with_developing(chain, ImageReader(arguments.images.front()).shape().format);
  const ProfileViews views = views_of(arguments);
  const std::string sweep = arguments.sweep.empty() ? "size" : arguments.sweep;
  check_sweep(sweep, chain);
  check_files(job, arguments, chain);
  const auto baseline =
      arguments.baseline.empty() ? std::nullopt : std::optional(load_profile(arguments.baseline));

  Windowless qt(program);
  StatusLine status;
  const ProfileOptions options{.backend = job.backend_choice(),
                               .gpu_options = job.gpu_options,
                               .fusion = job.fusion(),
                               .strips = job.strips,
                               .warm_cache = arguments.warm_cache,
                               .open_screen = [&] { return qt.open_screen(); },
                               .progress =
                                   [&](double share, const std::string& what) {
                                     status.show(concat(std::lround(100 * share), "% ", what));
                                   }};
  std::vector<Subject> subjects;
  for (const std::string& image : arguments.images)
    subjects.push_back({image, [image] { return load_image(image); }, image});

  Profile profile = profile_chain(subjects, chain, options);
  std::optional<BaselineReport> change;
  if (baseline) {
    change = measure_until_clear(profile, *baseline, options.backend.has_value(), [&](int effort) {
      ProfileOptions longer = options;
      longer.budget_ms *= effort;
      return profile_chain(subjects, chain, longer);
    });
  }
  if (views.contains(ProfileView::sweep))
    add_sweep(profile, sweep, subjects.front().load(), chain, options);
  if (views.contains(ProfileView::transfers))
    add_transfers(profile, subjects.front().load(), chain, options);
  const auto names_frames = [](const std::string& view) {
    return view == "frames" || view == "all";
  };
  if (std::ranges::any_of(arguments.views, names_frames) ||
      raw_layout_of(arguments.images.front()) || reads_previous(chain))
    add_frames(profile, subjects.front().load(), chain, options);
  status.show({});

  const bool fails = change && change->outcome() != Outcome::no_slower;
  if (arguments.json != "-" && arguments.csv != "-" && arguments.trace != "-") {
    const std::string table = profile_table(profile, views);
    write_report("-",
                 change ? concat(change->verdict(), '\n', table, '\n', change->table()) : table);
  } else if (fails) {
    say(change->verdict());
  }
  if (!arguments.json.empty()) write_report(arguments.json, profile_json(profile));
  if (!arguments.csv.empty()) write_report(arguments.csv, profile_csv(profile, views));
  if (!arguments.trace.empty()) write_report(arguments.trace, profile_trace_events(profile));
  if (!arguments.chart.empty()) {
    qt.start();
    save_charts(profile, views, arguments.chart);
  }
  return fails ? exit_some_failed : exit_done;
}

}  // namespace warplight
