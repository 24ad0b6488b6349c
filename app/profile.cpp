#include "app/command.h"
#include "engine/chain_file.h"
#include "engine/image_file.h"
#include "engine/profile_report.h"

namespace warplight {

int profile_command(const JobArguments& job, const ProfileArguments& arguments) {
  const Chain chain = StepFiles().load(job.chain.load());
  for (const std::string& input : {job.image, job.chain.file.value_or("")}) {
    refuse_same_file(input, arguments.json, "give --json another name");
  }
  const double start = now_ms();
  const Image image = load_image(job.image);
  const ProfiledFile file{job.image, now_ms() - start};

  const Profile profile = profile_chain(image, chain,
                                        {.backend = job.backend_choice(),
                                         .sharing = job.sharing,
                                         .fusion = job.fusion(),
                                         .strips = job.strips,
                                         .warm_cache = arguments.warm_cache});
  if (arguments.json != "-") write_report("-", profile_table(profile, file));
  if (!arguments.json.empty()) write_report(arguments.json, profile_json(profile, file));
  return exit_done;
}

}  // namespace warplight
