#include <future>

#include "app/command.h"
#include "app/interrupt.h"
#include "engine/files/chain_file.h"
#include "engine/run/file_run.h"
#include "engine/run/forecast.h"
#include "engine/run/host_memory.h"

namespace warplight {

int apply_command(const JobArguments& job, const OutputArguments& output) {
  end_cleanly_on_interrupt();
  const Chain chain = job.chain.load();
  check_output_path(output.path);
  for (const std::string& input : job.inputs(chain)) {
    if (!output.overwrite) refuse_same_file(input, output.path, "give --overwrite to replace it");
  }
  ImageReader reader(job.image);
  if (reader.pages() > 1) {
    refuse_same_file(job.image, output.path,
                     "all but its first page would be lost, so give another name");
  }
  const Chain loaded = StepFiles(job.chain.trust()).load(chain);
  const Plan plan = plan_for_file(plan_chain(loaded, reader.shape(), job.fusion()), output.path,
                                  output.save, job.fusion());

  Forecast forecast;
  forecast.add(plan, reader.suits_codec(), suits_codec(plan.output(), output.path, output.save));
  const BackendChoice asked = job.backend_choice();
  const bool cpu_is_sooner = !asked && forecast.sooner() == BackendKind::cpu;
  const BackendChoice choice = cpu_is_sooner ? BackendKind::cpu : asked;
  check_fits_in_memory(plan, choice);
  // One image repays the start of a lane only by giving it this much to stage.
  constexpr std::size_t bytes_for_a_lane = 64 * megabyte;
  const std::size_t bytes = Image::bytes_of(plan.input()) + Image::bytes_of(plan.output());
  const std::shared_future<ChosenStreamer> starting = std::async(std::launch::async, [&] {
    GpuOptions gpu_options = job.gpu_options;
    gpu_options.most_threads =
        std::clamp(static_cast<int>(bytes / bytes_for_a_lane), 4, gpu_options.most_threads);
    return choose_streamer(choice, gpu_options);
  });
  const FileRun run = run_file({.plan = plan,
                                .reader = &reader,
                                .source = Image(plan.input()),

                                .output = output.path,
                                .save = output.save,
                                .strips = job.strips,
                                .expects_codec = allows_gpu(choice)},
                               [&](const auto& work) { work(*starting.get().streamer); });

  // Notices wait for the write, so that a failure is the only line printed.
  const auto& [streamer, fallback_reason] = starting.get();
  if (!asked) {
    say(concat("ran on ", name_of(streamer->backend().kind()), ", because ",
               fallback_reason.empty() ? forecast.reason() : fallback_reason));
  }
  if (has_stand_in(plan, streamer->backend().kind())) say(stand_in_notice);
  say_each(run.reading_notices);
  say_each(chain_notices(loaded));
  say_each(streamer->take_notices());
  say_each(run.writing_notices);
  return exit_done;
}

}  // namespace warplight
