#include <future>

#include "app/command.h"
#include "app/interrupt.h"
#include "engine/files/chain_file.h"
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
  const Chain loaded = StepFiles().load(chain);
  const Plan plan = plan_for_file(plan_chain(loaded, reader.shape(), job.fusion()), output.path,
                                  output.save, job.fusion());

  Forecast forecast;
  forecast.add(plan);
  const BackendChoice asked = job.backend_choice();
  const bool cpu_is_sooner = !asked && forecast.sooner() == BackendKind::cpu;
  const BackendChoice choice = cpu_is_sooner ? BackendKind::cpu : asked;
  check_fits_in_memory(plan, choice);
  // One image repays the start of a lane only by giving it this much to stage.
  constexpr std::size_t bytes_for_a_lane = 64 * megabyte;
  const std::size_t bytes = Image::bytes_of(plan.input()) + Image::bytes_of(plan.output());
  auto starting = std::async(std::launch::async, [&] {
    GpuOptions gpu_options = job.gpu_options;
    gpu_options.most_threads =
        std::clamp(static_cast<int>(bytes / bytes_for_a_lane), 4, gpu_options.most_threads);
    return choose_streamer(choice, gpu_options);
  });
  const Pipeline pipeline{reader.decode_into(Image(plan.input())), plan};
  const auto [streamer, fallback_reason] = starting.get();
  const Image result = streamer->render_image(pipeline, {}, job.strips);

  // Notices wait for the write, so that a failure is the only line printed.
  const auto notices = save_image(result, output.path, output.save);
  if (!asked) {
    say(concat("ran on ", name_of(streamer->backend().kind()), ", because ",
               fallback_reason.empty() ? forecast.reason() : fallback_reason));
  }
  say_each(reading_notices(pipeline.source));
  say_each(chain_notices(loaded));
  say_each(streamer->take_notices());
  say_each(notices);
  return exit_done;
}

}  // namespace warplight
