#include "engine/batch/batch.h"

#include "app/batch_display.h"
#include "app/command.h"
#include "app/interrupt.h"
#include "core/on_exit.h"
#include "engine/files/step_files.h"
#include "engine/reports/measurements.h"

namespace warplight {
namespace {

/// `--trust` covers the saved chains too, so a refusal of the common chain must name them.
void check_common_trust(const Chain& chain, const std::vector<BatchFile>& files) {
  std::vector<std::string> places = untrusted_code_in(chain);
  if (places.empty()) return;
  std::ranges::copy(untrusted_saved_chains(files), std::back_inserter(places));
  throw Error("the chain's code is not trusted, so nothing ran; " + trust_advice(places));
}

}  // namespace

int batch_command(const JobArguments& job, const BatchArguments& arguments) {
  const OutputArguments& output = arguments.output;
  // The thread that waits for a signal outlives this call.
  const auto display = std::make_shared<BatchDisplay>(arguments.csv == "-");
  end_cleanly_on_interrupt(
      [display, resumes = !output.overwrite] { display->interrupted(resumes); });

  const Chain given = job.chain.load();
  if (!arguments.csv.empty() && !arguments.saved && !measures(given))
    throw Error("--csv has no table to write; give the chain a step such as components or measure");
  const std::vector<BatchFile> files =
      list_batch(arguments.inputs, output.path, arguments.format, output.overwrite);
  if (arguments.saved && job.chain.trust() == Trust::remembered) check_common_trust(given, files);
  const Chain chain = StepFiles(job.chain.trust()).load(given);
  const BatchOptions options{
      .backend = job.backend_choice(),
      .processors = [&](BackendKind kind) { return processors_for(kind, job.gpu_options); },
      .fusion = job.fusion(),
      .strips = job.strips,
      .save = output.save,
      .overwrite = output.overwrite,
      .table = arguments.csv.empty()
                   ? (std::filesystem::path(output.path) / usual_table_name).string()
                   : arguments.csv,
      .saved = arguments.saved,
      .saved_trust = job.chain.trusted ? Trust::granted : Trust::remembered};
  prepare_outputs(files, chain, options, output.path, job.inputs({}));
  say_each(left_out_notices(arguments.inputs));
  say_each(chain_notices(chain));

  const OnExit clearing([&] { display->close(); });
  const BatchProgress progress = run_batch(files, chain, options, display->listener());
  display->summarise(progress);
  if (progress.failed > 0 && arguments.saved && !job.chain.trusted &&
      !untrusted_saved_chains(files).empty())
    return exit_bad_input;
  return progress.unwritten() > 0 ? exit_some_failed : exit_done;
}

}  // namespace warplight
