#include "app/command.h"
#include "core/chain_text.h"
#include "engine/chain_file.h"
#include "engine/image_file.h"
#include "engine/workspace.h"

namespace warplight {

int apply_command(const JobArguments& job, const ApplyArguments& arguments) {
  Chain chain = job.chain.load();
  if (!arguments.depth.empty()) chain.push_back(parse_chain("depth to=" + arguments.depth).front());
  check_output_path(arguments.output);
  if (!arguments.overwrite) {
    constexpr std::string_view cure = "give --overwrite to replace it";
    refuse_same_file(job.image, arguments.output, cure);
    for (Step& step : chain) {
      change_files(step, [&](const Parameter& /*parameter*/, const File& file) {
        refuse_same_file(file.path, arguments.output, cure);
      });
    }
  }
  const Image image = load_image(job.image);
  const Plan plan =
      plan_chain(StepFiles().load(chain), image.shape(), job.no_fuse ? Fusion::off : Fusion::on);

  auto [backend, fallback_reason] = choose_backend(job.backend_choice());
  Workspace workspace(std::move(backend), Workspace::Keep::nothing);
  workspace.set_source(image);
  const Image result = workspace.render_image(plan, {}, job.strips);
  // Notices wait for the write, so that a failure is the only line printed.
  const auto notices =
      save_image(result, arguments.output, {arguments.quality, arguments.strip_metadata});
  if (!fallback_reason.empty()) say("ran on cpu, because " + fallback_reason);
  for (const std::string& notice : notices) say(notice);
  return exit_done;
}

}  // namespace warplight
