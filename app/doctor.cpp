#include "app/command.h"
#include "core/chain/chain_text.h"
#include "engine/reports/machine.h"
#include "engine/run/workspace.h"
#include "kernels/runtime/device.h"
#include "render/gl_status.h"

namespace warplight {
namespace {

std::string line(std::string label, std::string_view text) {
  label.resize(10, ' ');
  return concat(label, text, '\n');
}

std::string missing(const std::string& label, std::string_view problem, std::string_view cure) {
  return line(label, concat("not available: ", problem)) +
         (cure.empty() ? "" : line("", concat("Cure: ", cure, ".")));
}

/// A card can be listed and still fail, as when the kernels were built for a later one.
std::string try_kernels() {
  try {
    Workspace workspace(make_backend(BackendKind::cuda), Workspace::Keep::nothing);
    workspace.set_source(load_image("sample:64x64"));
    workspace.render_image(plan_chain(parse_chain("invert | blur"), workspace.source().shape()));
    return line("Kernels", "run");
  } catch (const Error& error) {
    return missing("Kernels", error.what(),
                   "free the card's memory, update the driver, or delete build/ and build again on "
                   "this computer");
  }
}

}  // namespace

int doctor_command(char* program) {
  const Machine machine = describe_machine();
  std::string report = line("Build", machine.build) +
                       line("CPU", concat(machine.cpu, ", ", machine.threads, " threads"));

  const CudaStatus cuda = cuda_status();
  // A build without the kernels cannot ask about the driver.
  if (!cuda_build().empty()) {
    report += line("Driver",
                   cuda.driver.empty() ? "none found" : "NVIDIA, for up to CUDA " + cuda.driver);
  }
  if (cuda.usable()) {
    report += line(
        "GPU", concat(cuda.device, ", sm_", cuda.capability, ", ", cuda.memory_bytes >> 20, " MB"));
    report += try_kernels();
  } else {
    report += missing("GPU", cuda.problem + ", so chains run on cpu", cuda.cure);
  }

  const GlStatus gl = probe_gl(program);
  if (!gl.problem.empty()) {
    report += missing("OpenGL", gl.problem,
                      "start the editor on a desktop; the subcommands need no display");
    report += missing("Interop", "it needs OpenGL", "");
  } else {
    report +=
        line("OpenGL", concat(gl.renderer, ", ", gl.version, ", textures up to ", gl.max_texture));
    report += gl.interop_problem.empty() ? line("Interop", "CUDA → GL direct")
                                         : missing("Interop", gl.interop_problem, gl.interop_cure);
  }
  write_report("-", report);
  return exit_done;
}

}  // namespace warplight
