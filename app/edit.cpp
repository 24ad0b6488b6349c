#include "app/command.h"
#include "ui/editor.h"

namespace warplight {

int edit_command(const JobArguments& job, char* program) {
  return run_editor(
      {job.image, job.chain.load(), job.backend_choice(), job.no_fuse ? Fusion::off : Fusion::on},
      program);
}

}  // namespace warplight
