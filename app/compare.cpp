#include "app/command.h"
#include "app/interrupt.h"
#include "engine/comparison/compared_run.h"
#include "engine/comparison/heat_map.h"
#include "engine/comparison/reports.h"
#include "engine/files/step_files.h"
#include "engine/raw/developing.h"
#include "engine/reports/report_files.h"
#include "engine/run/host_memory.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

BackendKind backend_named(std::string_view name, const std::string& list) {
  if (const BackendChoice kind = find_backend(lower_case(trimmed(name)))) return *kind;
  throw Error(concat("--backends ", cite(list),
                     " is not two of cuda, cpu and reference; write it as in cuda,cpu"));
}

BackendPair pair_of(const JobArguments& job, const CompareArguments& arguments) {
  const BackendChoice asked = job.backend_choice();
  if (arguments.backends) {
    if (asked) throw Error("give --backend or --backends, not both");
    const std::string& list = *arguments.backends;
    const std::vector<std::string_view> names = split(list, ',');
    const BackendPair pair = {backend_named(names.size() == 2 ? names[0] : "", list),
                              backend_named(names.back(), list)};
    if (pair[0] == pair[1]) throw Error("--backends names one backend twice; give two");
    return pair;
  }
  return pair_led_by(asked);
}

void check_files(const JobArguments& job, const CompareArguments& arguments, const Chain& chain) {
  if (!arguments.diff.empty()) check_output_path(arguments.diff);
  std::vector<std::string> inputs = job.inputs(chain);
  inputs.push_back(arguments.against.value_or(""));
  check_reports({{arguments.json, ReportKind::comparison}, {arguments.diff, ReportKind::heat_map}},
                inputs, arguments.overwrite);
}

}  // namespace

int compare_command(const JobArguments& job, const CompareArguments& arguments) {
  end_cleanly_on_interrupt();
  const Chain given = StepFiles(job.chain.trust()).load(job.chain.load());
  const BackendPair pair = pair_of(job, arguments);
  check_files(job, arguments, given);
  ImageReader reader(job.image);
  const Chain chain = fitted_to(given, reader.shape().format, reader.metadata());
  const Plan plan = plan_chain(chain, reader.shape());
  const bool skips_kernel =
      has_stand_in(plan, pair[0]) && (arguments.against || has_stand_in(plan, pair[1]));
  // Its like= would be compared in its place, and a match would look like a verdict on the kernel.
  if (skips_kernel && !arguments.backends && !job.backend_choice())
    throw Error("your kernel cannot be compared, because " + cuda_status().problem, Blame::backend);
  check_fits_in_memory(plan, pair[arguments.against ? 0 : 1], 2);
  ComparisonOptions options{.backends = pair,
                            .channels = arguments.ignore_alpha ? Channels::colours : Channels::all,
                            .tolerance = arguments.tolerance,
                            .gpu_options = job.gpu_options,
                            .fusion = job.fusion(),
                            .strips = job.strips};
  if (arguments.against) {
    const Image file = developed(load_image(*arguments.against));
    check_same_size(plan.output().size, file.shape().size, *arguments.against);
    options.against = {*arguments.against, file};
  }
  const Image source = reader.decode_into(Image(reader.shape()));
  ComparedRun run(source, chain, options);
  const Comparison& comparison = run.with_trail();
  const auto& [a, b] = run.results();

  if (!arguments.diff.empty()) {
    const HeatScale scale = HeatScale::fitted_to(comparison.whole);
    save_image(heat_map(a.image.rows(), b.image.rows(), scale), arguments.diff,
               {.label = std::string(heat_map_label)});
  }
  if (!arguments.json.empty()) {
    write_report(arguments.json, comparison_json(comparison, job.image, chain));
  }
  if (arguments.json != "-") write_report("-", comparison_text(comparison));
  if (skips_kernel) say(stand_in_notice);
  say_each(reading_notices(source));
  say_each(chain_notices(chain));
  if (arguments.against) say_each(reading_notices(b.image));
  if (!arguments.backends && !job.backend_choice() && pair[0] != BackendKind::cuda) {
    say(concat(
        arguments.against ? "ran on " + a.name : concat("compared ", a.name, " with ", b.name),
        ", because ", cuda_status().problem));
  }
  return comparison.agreement() == Agreement::differs ? exit_some_failed : exit_done;
}

}  // namespace warplight
