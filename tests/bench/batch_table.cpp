#include <atomic>

#include "bench/program_run.h"
#include "bench/tables.h"
#include "bench/timing.h"
#include "cpu/cpu_backend.h"
#include "engine/batch/batch.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"
#include "kernels/runtime/device.h"
#include "support/backend_test.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

constexpr std::array sizes = {full_size, Size{4032, 3024}, Size{3024, 4032}, Size{5472, 3648}};

/// The built-in sample as JPEG files with a sensor's grain, at cameras' sizes divided by `shrink`.
class Photographs {
 public:
  Photographs(std::size_t count, int shrink) {
    Threads().run(sizes.size(), [&](std::size_t i) {
      const Size size{sizes.at(i).width / shrink, sizes.at(i).height / shrink};
      const Image picture = load_image(concat(sample_prefix, size.width, "x", size.height));
      const Chain grain =
          with_file("blend image=noise opacity=0.04", Pictures()[{picture.shape()}]);
      save_image(Runner(BackendKind::cpu).run(grain, picture), in_ / concat(i, ".jpg"));
    });
    for (std::size_t i = sizes.size(); i < count; ++i) {
      fs::copy_file(in_ / concat(i % sizes.size(), ".jpg"), in_ / concat(i, ".jpg"));
    }
  }

  [[nodiscard]] std::vector<BatchFile> files(int count) const {
    std::vector<BatchFile> files(count);
    for (int i = 0; i < count; ++i) files[i] = {in_ / concat(i, ".jpg"), out_ / concat(i, ".jpg")};
    return files;
  }

  [[nodiscard]] ProgramRun batch(int count, BackendKind backend) const {
    std::vector<std::string> arguments = {
        "batch", "--preset", "photo",     "--overwrite",
        "-o",    out_ / "",  "--backend", std::string(name_of(backend))};
    for (const BatchFile& file : files(count)) arguments.push_back(file.input);
    ProgramRun run = typical_run(arguments);
    check(count, backend);
    return run;
  }

  /// Every output must be the very file that one unsplit run writes. They are then removed.
  void check(int count, BackendKind backend) const {
    const std::vector<BatchFile> all = files(count);
    Threads().run(sizes.size(), [&](std::size_t first) {
      const std::string truth = out_ / concat("truth", first, ".jpg");
      save_image(Runner(backend).run(preset_named("photo"), load_image(all[first].input)), truth);
      const std::string bytes = read_file(truth, no_limit);
      for (std::size_t i = first; i < all.size(); i += sizes.size()) {
        if (read_file(all[i].output, no_limit) != bytes) {
          throw Error(concat(all[i].output.string(), " is wrong"));
        }
        fs::remove(all[i].output);
      }
    });
  }

 private:
  ScratchFolder in_;
  ScratchFolder out_;
};

/// In a batch's order, with the largest first.
void decode_and_encode(std::vector<BatchFile> files) {
  std::ranges::sort(files, std::greater(), [](const BatchFile& file) {
    return sizes.at(std::stoul(file.input.stem()) % sizes.size()).area();
  });
  const auto limit = limit_codec_threads(1);
  std::atomic<std::size_t> next = 0;
  Threads().run(cpu_threads(), [&](std::size_t /*thread*/) {
    Pool memory(allocate_host_memory);
    for (std::size_t i = next++; i < files.size(); i = next++) {
      ImageReader reader(files[i].input);
      const Image image(reader.shape(), memory.acquire(Image::bytes_of(reader.shape())));
      save_image(reader.decode_into(image), files[i].output);
    }
  });
}

/// In this process, where CUDA has already started.
double warm_batch_ms(const Photographs& photographs, int file_count, bool pinned) {
  const auto ignore = [](const auto& /*what*/, const auto& /*more*/) {};
  const BatchOptions options{.backend = BackendKind::cuda, .overwrite = true, .pinned = pinned};
  const double ms = run_batch(photographs.files(file_count), preset_named("photo"), options,
                              {ignore, ignore, ignore})
                        .elapsed_ms;
  photographs.check(file_count, BackendKind::cuda);
  return ms;
}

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

void print_against_codecs(const Options& options) {
  constexpr int count = 200;
  const Photographs photographs(count, 1);
  print_heading("12 to 24");
  const double floor_ms = repeat({.least = 3, .most = 3, .budget_ms = 0}, [&] {
                            return elapsed_ms([&] { decode_and_encode(photographs.files(count)); });
                          }).median_ms;
  print_row("Only decoding and encoding, on all cores", count, {floor_ms, 0, {}}, floor_ms);
  const auto print = [&](BackendKind backend, std::optional<double> goal) {
    print_row(command_for(backend), count, photographs.batch(count, backend), floor_ms, goal);
  };
  if (cuda_status().usable()) print(BackendKind::cuda, 1.15);
  if (!options.no_cpu) print(BackendKind::cpu, {});
}

void print_growth() {
  constexpr int count = 2000;
  const Photographs photographs(count, 4);
  print_heading("0.8 to 1.5");
  const BackendKind backend = cuda_status().usable() ? BackendKind::cuda : BackendKind::cpu;
  const ProgramRun few = photographs.batch(count / 10, backend);
  print_row(command_for(backend), count / 10, few, few.ms);
  print_row(command_for(backend), count, photographs.batch(count, backend), few.ms, 11);
  if (backend != BackendKind::cuda) return;
  for (const bool pinned : {false, true}) {
    print_row(
        concat("With CUDA started, decoding into ", pinned ? "pinned" : "ordinary", " memory"),
        count, {warm_batch_ms(photographs, count, pinned), 0, {}}, few.ms);
  }
}

}  // namespace

void print_batch_table(Report& report) {
  if (report.wants("codecs"))
    report.attempt("batch", [&] { print_against_codecs(report.options()); });
  if (report.wants("growth")) report.attempt("batch", print_growth);
}

}  // namespace warplight
