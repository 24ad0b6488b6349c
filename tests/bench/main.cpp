// Times Warplight beside its peers and the memory floor, and prints Markdown tables. A time is
// shown only after its result has been checked.

#include <CLI/CLI.hpp>
#include <iostream>

#include "bench/tables.h"
#include "cpu/cpu_backend.h"
#include "engine/reports/machine.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

int run(int argc, char** argv) {
  const std::map<std::string, void (*)(Report&)> tables = {{"npp", print_npp_table},
                                                           {"pixels", print_pixels_table},
                                                           {"sweeps", print_sweeps_table},
                                                           {"opencv", print_opencv_table},
                                                           {"streams", print_streams_table},
                                                           {"scale", print_scale_table},
                                                           {"batch", print_batch_table},
                                                           {"auto", print_auto_table},
                                                           {"compare", print_compare_table},
                                                           {"editor", print_editor_table},
                                                           {"graphs", print_graphs_table},
                                                           {"npp-wider", print_wider_npp_table},
                                                           {"jpeg", print_jpeg_table},
                                                           {"launches", print_launches_table},
                                                           {"code", print_code_table},
                                                           {"npp-vision", print_vision_npp_table},
                                                           {"pipelines", print_pipelines_table},
                                                           {"raw", print_raw_table},
                                                           {"raw-file", print_raw_file_table}};
  std::vector<std::string> chosen = {"npp",       "npp-wider", "jpeg",    "launches", "pixels",
                                     "graphs",    "sweeps",    "opencv",  "streams",  "scale",
                                     "batch",     "auto",      "compare", "code",     "npp-vision",
                                     "pipelines", "raw",       "raw-file"};
  if (!cuda_status().usable()) chosen = {"opencv", "batch", "auto", "raw-file"};
  int threads = cpu_threads();
  Options options;
  CLI::App app("Warplight beside NPP, a device copy and OpenCV");
  app.add_option("--table", chosen,
                 "The tables to print; by default, all that can run without a display")
      ->check(CLI::IsMember(tables));
  app.add_option("--npp", options.npp_program, "The program built from npp_peer.cu")
      ->check(CLI::ExistingFile);
  app.add_option("--nvjpeg", options.nvjpeg_program, "The program built from nvjpeg_peer.cu")
      ->check(CLI::ExistingFile);
  app.add_option("--only", options.only, "Run the rows whose work or sweep's title contains this");
  app.add_flag("--no-cpu", options.no_cpu, "Do not time the cpu backend beside cuda");
  app.add_option("--threads", threads, "For the cpu backend and for OpenCV")
      ->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);
  const auto limit = limit_cpu_threads(threads);
  for (std::string* program : {&options.npp_program, &options.nvjpeg_program}) {
    if (!program->empty()) *program = std::filesystem::absolute(*program);
  }

  const Machine machine = describe_machine();
  if (!machine.gpu.empty()) std::cout << machine.gpu << "; ";
  std::cout << machine.cpu << ", " << machine.threads << " threads; " << machine.build << '\n';
  Report report(options);
  for (const std::string& name : chosen) {
    const double start = now_ms();
    tables.at(name)(report);
    std::cerr << name << " took " << figure_text((now_ms() - start) / 1000) << " s\n";
  }
  return report.failed() ? 1 : 0;
}

}  // namespace
}  // namespace warplight

int main(int argc, char** argv) try {
  return warplight::run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
