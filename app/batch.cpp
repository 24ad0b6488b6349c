#include "engine/batch/batch.h"

#include "app/batch_display.h"
#include "app/command.h"
#include "app/interrupt.h"
#include "core/on_exit.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"

namespace warplight {
namespace {

/// `--trust` covers the saved chains too, so a refusal that asks for it must name them.
Chain load_common_chain(const JobArguments& job, const BatchArguments& arguments) {
  const Chain chain = job.chain.load();
  try {
    return StepFiles(job.chain.trust()).load(chain);
  } catch (const Error& error) {
    if (!arguments.saved || !contains(error.what(), "--trust")) throw;
    const std::vector<std::string> saved = untrusted_saved_chains(
        list_batch(arguments.inputs, arguments.output.path, arguments.format, true));
    if (saved.empty()) throw;
    throw Error(
        concat(error.what(), "; --trust would also run the code of ", join(saved, " and ")));
  }
}

}  // namespace

int batch_command(const JobArguments& job, const BatchArguments& arguments) {
  const OutputArguments& output = arguments.output;
  // The thread that waits for a signal outlives this call.
  const auto display = std::make_shared<BatchDisplay>();
  end_cleanly_on_interrupt(
      [display, resumes = !output.overwrite] { display->interrupted(resumes); });

  const Chain chain = load_common_chain(job, arguments);
  const std::vector<BatchFile> files =
      list_batch(arguments.inputs, output.path, arguments.format, output.overwrite);
  check_outputs(files, job.inputs(chain));
  if (arguments.saved) check_outputs(files, saved_chains_inputs(files));
  say_each(left_out_notices(arguments.inputs));
  say_each(chain_notices(chain));
  make_folder(output.path);

  const BatchOptions options{
      .backend = job.backend_choice(),
      .processors = [&](BackendKind kind) { return processors_for(kind, job.gpu_options); },
      .fusion = job.fusion(),
      .strips = job.strips,
      .save = output.save,
      .overwrite = output.overwrite,
      .saved = arguments.saved,
      .saved_trust = job.chain.trusted ? Trust::granted : Trust::remembered};
  const OnExit clearing([&] { display->close(); });
  const BatchProgress progress = run_batch(files, chain, options, display->listener());
  display->summarise(progress);
  if (progress.failed > 0 && arguments.saved && !job.chain.trusted &&
      !untrusted_saved_chains(files).empty())
    return exit_bad_input;
  return progress.unwritten() > 0 ? exit_some_failed : exit_done;
}

}  // namespace warplight
