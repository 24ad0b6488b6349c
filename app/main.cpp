#include <csignal>

#include "app/command_line.h"
#include "cpu/cpu_backend.h"
#include "engine/batch/batch_files.h"
#include "engine/files/chain_file.h"
#include "engine/files/raw_layout.h"
#include "engine/run/host_memory.h"

namespace warplight {
namespace {

/// An Error if nothing that is given could have that layout, since --size may be taken for a
/// resize.
void state_layout(const JobArguments& job, std::vector<std::string> inputs) {
  if (job.raw.size.empty()) return;
  state_raw_layout(RawLayout::stated(job.raw.size, job.raw.type, job.raw.pitch));
  inputs.push_back(job.image);
  std::ranges::copy(paths_in(job.chain.load()), std::back_inserter(inputs));
  const auto is_raw = [](const std::string& path) { return !path.empty() && raw_layout_of(path); };
  if (std::ranges::none_of(inputs, is_raw))
    throw Error(
        "--size and --type describe an input that has no header, and none is given; to change a "
        "size, use the step resize");
}

/// A camera RAW can do without one, since developing it is work enough.
bool needs_chain(const Request& request, const std::vector<std::string>& images) {
  const std::string& command = request.command;
  if (command == "check") return true;
  return (command == "apply" || command == "profile" ||
          (command == "batch" && !request.batch.saved) ||
          (command == "compare" && !request.compare.against)) &&
         !has_camera_raw(images.empty() ? std::vector{request.job.image} : images);
}

int run(const Request& request, char* program) {
  const std::string& command = request.command;
  const JobArguments& job = request.job;
  const auto thread_limit = job.threads > 0 ? limit_cpu_threads(job.threads) : nullptr;
  std::vector<std::string> inputs =
      command == "batch" ? request.batch.inputs : request.profile.images;
  if (!job.chain.given() && needs_chain(request, inputs)) {
    throw Error(
        "no chain is given; use --chain TEXT, --chain-file FILE or --preset NAME, or --chain '' "
        "for no steps");
  }
  inputs.push_back(request.compare.against.value_or(""));
  state_layout(job, inputs);
  if (command == "apply") return apply_command(job, request.apply);
  if (command == "batch") return batch_command(job, request.batch);
  if (command == "compare") return compare_command(job, request.compare);
  if (command == "check") return check_command(job, request.check, program);
  if (command == "profile") return profile_command(job, request.profile, program);
  if (command == "ops") return ops_command(request.ops);
  if (command == "doctor") return doctor_command(program);
  return edit_command(job, program);
}

}  // namespace
}  // namespace warplight

int main(int argc, char** argv) {
  using namespace warplight;
  // A write past the file size limit then fails like any other, and is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);
  fit_allocator_to_limit();
  try {
    const std::optional<Request> request = read_command_line(argc, argv);
    return request ? run(*request, argv[0]) : exit_done;
  } catch (const Error& error) {
    say(error.what());
    return error.blame() == Blame::backend ? exit_backend_failed : exit_bad_input;
  } catch (const std::exception& error) {
    say(concat("the job failed: ", error.what()));
    return exit_backend_failed;
  }
}
