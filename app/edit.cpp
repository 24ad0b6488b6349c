#include "app/command.h"
#include "ui/editor.h"

namespace warplight {

int edit_command(const JobArguments& job, char* program) {
  return run_editor({job.image,
                     job.chain.given() ? std::optional(job.chain.load()) : std::nullopt,
                     {job.backend_choice(), job.fusion(), job.gpu_options.gpu_memory},
                     job.chain.trust() != Trust::remembered},
                    program);
}

}  // namespace warplight
