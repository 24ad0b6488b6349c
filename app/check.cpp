#include "app/command.h"
#include "app/status_line.h"
#include "engine/checking/code_check.h"
#include "engine/files/step_files.h"
#include "engine/raw/developing.h"
#include "engine/reports/report_files.h"
#include "ui/charts/chart_file.h"
#include "ui/windowless.h"

namespace warplight {
namespace {

int step_to_check(const Chain& chain, int number) {
  const int step = number > 0 ? number - 1 : last_code_step(chain).value_or(-1);
  if (step < 0)
    throw Error("the chain has no kernel or code step; compare and profile take built-in steps");
  if (step >= std::ssize(chain) || !chain[step].enabled || !chain[step].operation().runs_code())
    throw Error(concat("step ", number, " is not a kernel or code step that is switched on"));
  return step;
}

}  // namespace

int check_command(const JobArguments& job, const CheckArguments& arguments, char* program) {
  const Chain given = job.chain.load();
  int step = step_to_check(given, arguments.step);
  if (!arguments.chart.empty()) check_chart_path(arguments.chart);
  if (!arguments.marks.empty()) check_output_path(arguments.marks);
  check_reports({{arguments.json, ReportKind::check},
                 {arguments.chart, ReportKind::chart},
                 {arguments.marks, ReportKind::marks}},
                job.inputs(given), arguments.overwrite);
  const Image source = load_image(job.image);
  const Chain chain = with_developing(given, source.shape().format);
  step += static_cast<int>(chain.size() - given.size());

  StatusLine status;
  StepFiles files(job.chain.trust());
  const CheckOptions options{.sweeps = arguments.sweeps,
                             .device = arguments.device,
                             .progress = [&](const std::string& what) { status.show(what); }};
  const CodeReport report = check_code(source, chain, step, files, options);
  status.show({});
  if (arguments.json != "-") write_report("-", code_report_text(report));
  if (!arguments.json.empty())
    write_report(arguments.json, code_report_json(report, job.image, chain));
  if (!arguments.marks.empty() && report.marks().empty())
    say(concat("no pixel is marked, so ", arguments.marks, " was not written"));
  if (!arguments.marks.empty() && !report.marks().empty())
    save_image(report.marks(), arguments.marks, {.label = std::string(marks_label)});
  if (!arguments.chart.empty()) {
    Windowless qt(program);
    qt.start();
    save_chart(report, arguments.chart);
  }
  if (!report.problem.empty()) return exit_backend_failed;
  const SanitizerReport sanitizer =
      arguments.sanitize ? sanitize(source, chain, step, files, options) : SanitizerReport();
  status.show({});
  if (arguments.sanitize)
    arguments.json == "-" ? say(sanitizer.text) : write_report("-", '\n' + sanitizer.text);
  return report.has_faults() || !sanitizer.is_clean ? exit_some_failed : exit_done;
}

}  // namespace warplight
