#include <cstring>

#include "bench/bare_copies.h"
#include "bench/checks.h"
#include "bench/tables.h"
#include "bench/timing.h"
#include "core/plan/pass_job.h"
#include "cpu/cpu_backend.h"
#include "support/splits.h"

namespace warplight {
namespace {

struct Way {
  std::string name;
  std::function<void()> run;
  Image truth;                      ///< What it must leave in the result, if anything.
  std::optional<double> goal = {};  ///< The most that it may take, in times the first way's.
};

Way streaming(const std::string& name, const Pipeline& pipeline, const Image& result,
              const Image& truth, const GpuOptions& gpu_options, int strips = 0) {
  const auto streamer = std::make_shared<Streamer>(processors_for(BackendKind::cuda, gpu_options));
  return {name, [=] { streamer->render(pipeline, result.rows(), {}, strips); }, truth};
}

Way with_goal(Way way, double goal) {
  way.goal = goal;
  return way;
}

/// How a first CUDA program does it.
Way plain_copies(const Work& work, const Image& result, const Image& truth) {
  const std::shared_ptr backend = make_backend(BackendKind::cuda);
  const OwnedRows input = backend->upload(work.input, work.input.shape().bounds());
  const OwnedRows output = backend->upload(work.input, work.input.shape().bounds());
  backend->finish();
  const auto copy = [](const Rows& from, const Rows& to) {
    check(cudaMemcpy2D(to.data, to.pitch, from.data, from.pitch, to.row_bytes(), to.window.height,
                       cudaMemcpyDefault),
          "copying");
    check(cudaDeviceSynchronize(), "copying");
  };
  return {
      "`cudaMemcpy`, kernel, `cudaMemcpy`",
      [=] {
        copy(work.input.rows(), input.rows);
        backend->run({work.plan.passes.front(), input.rows, {}, backend->target_for(output), {}});
        backend->finish();
        copy(output.rows, result.rows());
      },
      truth};
}

/// The ways take turns, so that whatever else the machine is doing slows all alike.
void print_ways(Report& report, const std::string& memory, const std::vector<Way>& ways,
                const Image& result) {
  constexpr int rounds = 21;
  const bool right = report.attempt(memory, [&] {
    for (const Way& way : ways) {
      std::memset(result.rows().data, 0xCD, result.rows().bytes());
      way.run();
      if (!way.truth.empty()) check_rows(result.rows(), way.truth.rows(), exact);
    }
  });
  if (!right) return;
  std::vector<Samples> times(ways.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < ways.size(); ++i) times[i].add(elapsed_ms(ways[i].run));
  }
  for (std::size_t i = 0; i < ways.size(); ++i) {
    const double ratio = times[i].median() / times[0].median();
    Report::row({memory, ways[i].name, to_text(Timing{times[i].median(), times[i].spread()}),
                 fixed_text(ratio, 2), Report::at_most(ratio, ways[i].goal)});
  }
}

void print_format(Report& report, Pictures& pictures, Format format) {
  const Work work = pictures.work("invert", {.shape = {full_size, format}, .opaque = false});
  const Shape& shape = work.input.shape();
  const Image truth = reference_result(work);
  Report::heading(concat("`invert` from host memory to host memory, ", to_text(shape)),
                  {"Memory", "Way", "ms", "× the first", "Goal"}, 2);
  const std::size_t bytes = Image::bytes_of(shape);
  const auto add_variants = [&](std::vector<Way>& ways, const Pipeline& job, const Image& result) {
    ways.push_back(streaming("`--devices 0,0`", job, result, truth, {{0, 0}}));
    ways.push_back(streaming("`--gpu-memory 64`", job, result, truth, {{0}, 64 * megabyte}));
    for (const int strips : {1, 8, 16, 64}) {
      ways.push_back(streaming(concat("`--strips ", strips, "`"), job, result, truth, {}, strips));
    }
  };

  const Pipeline pinned{{shape, allocate_pinned_memory(bytes)}, work.plan};
  copy_rows(work.input.rows(), pinned.source.rows());
  Image result(shape, allocate_pinned_memory(bytes));
  const TwoCopies two_copies(bytes);
  std::vector<Way> ways = {{"The two copies alone, at once",
                            [&] { two_copies(pinned.source.rows(), result.rows()); },
                            {}},
                           with_goal(streaming("Streamed", pinned, result, truth, {}), 1.15)};
  add_variants(ways, pinned, result);
  print_ways(report, "pinned", ways, result);

  const Pipeline ordinary{work.input, work.plan};
  result = Image(shape);
  BareRing ring(cpu_threads());
  ways = {{"A bare pinned ring on all cores", [&] { ring(work.input.rows(), result.rows()); },
           work.input},
          with_goal(streaming("Streamed", ordinary, result, truth, {}), 1.1),
          plain_copies(work, result, truth)};
  add_variants(ways, ordinary, result);
  print_ways(report, "ordinary", ways, result);
}

void print_random_splits(Report& report) {
  constexpr int cases = 40;
  Random random(11);
  const bool same = report.attempt("random splits", [&] {
    for (int i = 0; i < cases; ++i) {
      const auto result = random_split_equals_whole(BackendKind::cuda, {1500, 1000}, random);
      if (!result) throw Error(result.message());
    }
  });
  if (!same) return;
  std::cout << '\n'
            << cases << " random chains, splits, device lists and budgets equal the whole.\n";
}

}  // namespace

void print_streams_table(Report& report) {
  Pictures pictures;
  for (const Format format : {rgb8, rgba8}) {
    if (report.wants(to_text(format))) print_format(report, pictures, format);
  }
  if (report.wants("random splits")) print_random_splits(report);
}

}  // namespace warplight
