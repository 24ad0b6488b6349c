#include "bench/program_run.h"
#include "bench/tables.h"
#include "bench/timing.h"
#include "cpu/cpu_backend.h"
#include "engine/batch/batch.h"
#include "engine/files/file_bytes.h"
#include "engine/files/presets.h"
#include "kernels/runtime/device.h"
#include "support/backend_test.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

/// The same JPEG file, so many times over.
class Photographs {
 public:
  Photographs(int count, Size size) {
    save_image(photograph_of(size), in_ / "0.jpg");
    for (int i = 1; i < count; ++i) fs::copy_file(in_ / "0.jpg", in_ / concat(i, ".jpg"));
  }

  [[nodiscard]] std::vector<BatchFile> files(int count) const {
    std::vector<BatchFile> files(count);
    for (int i = 0; i < count; ++i) files[i] = {in_ / concat(i, ".jpg"), out_ / concat(i, ".jpg")};
    return files;
  }

  [[nodiscard]] ProgramRun batch(int count, BackendKind backend, int runs = 3) const {
    std::vector<std::string> arguments = {
        "batch", "--preset", "photo",     "--overwrite",
        "-o",    out_ / "",  "--backend", std::string(name_of(backend))};
    for (const BatchFile& file : files(count)) arguments.push_back(file.input);
    ProgramRun run = typical_run(arguments, runs);
    check(count, backend);
    return run;
  }

  /// Every output must be the very file that one unsplit run writes. They are then removed.
  void check(int count, BackendKind backend) const {
    const std::vector<BatchFile> all = files(count);
    const Image source = load_image(all.front().input);
    Image result = Runner(backend).run(preset_named("photo"), source);
    result.metadata = source.metadata;
    const std::string truth = encode_image(result, "truth.jpg").bytes;
    for (const BatchFile& file : all) {
      if (read_file(file.output, no_limit) != truth)
        throw Error(concat(file.output.string(), " is wrong"));
      fs::remove(file.output);
    }
  }

 private:
  ScratchFolder in_;
  ScratchFolder out_;
};

void print_row(const std::string& name, int count, const ProgramRun& run, double first_ms,
               std::optional<double> goal = {}) {
  Report::row({name, concat(count), figure_text(run.ms / 1000), fixed_text(run.ms / first_ms, 2),
               Report::at_most(run.ms / first_ms, goal),
               run.peak_bytes > 0 ? concat(run.peak_bytes / megabyte) : ""});
}

void print_heading(const std::string& megapixels) {
  Report::heading(concat("JPEG files of ", megapixels, " MP through `photo`"),
                  {"Work", "Files", "s", "× the first", "Goal", "Peak memory, MB"}, 1);
}

std::string command_for(BackendKind backend) {
  return concat("`batch --backend ", name_of(backend), "`");
}

void print_against_cpu(const Options& options) {
  const bool has_gpu = cuda_status().usable();
  const int count = has_gpu ? 500 : 2 * cpu_threads();
  const Photographs photographs(count, full_size);
  print_heading("24");
  std::optional<double> first_ms;
  if (!options.no_cpu) {
    const ProgramRun run = photographs.batch(count, BackendKind::cpu, 1);
    print_row(command_for(BackendKind::cpu), count, run, first_ms.emplace(run.ms));
  }
  if (!has_gpu) return;
  const ProgramRun run = photographs.batch(count, BackendKind::cuda);
  print_row(command_for(BackendKind::cuda), count, run, first_ms.value_or(run.ms),
            first_ms ? std::optional(0.2) : std::nullopt);
}

void print_growth() {
  constexpr int count = 2000;
  const Photographs photographs(count, {1500, 1000});
  print_heading("1.5");
  const BackendKind backend = cuda_status().usable() ? BackendKind::cuda : BackendKind::cpu;
  const ProgramRun few = photographs.batch(count / 10, backend);
  print_row(command_for(backend), count / 10, few, few.ms);
  print_row(command_for(backend), count, photographs.batch(count, backend), few.ms, 11);
}

}  // namespace

void print_batch_table(Report& report) {
  if (report.wants("24 MP")) report.attempt("batch", [&] { print_against_cpu(report.options()); });
  if (report.wants("growth")) report.attempt("batch", print_growth);
}

}  // namespace warplight
