#include "bench/checks.h"
#include "bench/tables.h"
#include "bench/timing.h"
#include "engine/profiling/checks.h"
#include "kernels/runtime/cuda_backend.h"
#include "support/backend_test.h"

namespace warplight {
namespace {

using Graph = std::unique_ptr<CUgraph_st, Destroyer<cudaGraphDestroy>>;
using GraphRun = std::unique_ptr<CUgraphExec_st, Destroyer<cudaGraphExecDestroy>>;

/// By the host's clock, with the image resident. A slider changes the kernels' arguments, so the
/// editor could replay no graph: it would have to record each frame, and update the last one's.
void print_row(const std::string& chain, const Work& work) {
  constexpr Runs runs{.least = 51, .most = 201, .budget_ms = 100};
  Workspace workspace(make_backend(BackendKind::cuda), Workspace::Keep::source);
  auto& backend = dynamic_cast<CudaBackend&>(workspace.backend());
  backend.set_timed(false);
  workspace.set_source(work.input);
  const OwnedRows output = backend.allocate(work.plan.output(), work.plan.output().bounds());
  const auto start = [&] { workspace.start(work.plan, backend.target_for(output), {}); };
  const auto time = [&](const auto& queue) {
    return to_text(repeat(runs, [&] { return elapsed_ms([&] { queue(), workspace.finish(); }); }));
  };
  const auto recorded = [&] {
    check(cudaStreamBeginCapture(backend.stream(), cudaStreamCaptureModeRelaxed), "recording");
    start();
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(backend.stream(), &graph), "recording");
    return Graph(graph);
  };
  const std::string launched = time(start);
  const Image truth = fetched(backend, output);
  cudaGraphExec_t made = nullptr;
  check(cudaGraphInstantiate(&made, recorded().get()), "making a graph");
  const GraphRun graph(made);
  const auto replay = [&] { check(cudaGraphLaunch(graph.get(), backend.stream()), "replaying"); };
  const std::string updated = time([&] {
    cudaGraphExecUpdateResultInfo outcome{};
    check(cudaGraphExecUpdate(graph.get(), recorded().get(), &outcome), "updating a graph");
    replay();
  });
  check(cudaMemsetAsync(output.rows.data, 0, output.rows.bytes(), backend.stream()), "clearing");
  const std::string replayed = time(replay);
  check_same(fetched(backend, output), truth, "of the graph");
  Report::row({Report::code(chain), to_text(work.plan.input().size),
               concat(work.plan.passes.size()), launched, updated, replayed});
}

}  // namespace

void print_launches_table(Report& report) {
  Report::heading("Launches and graphs, ms",
                  {"Work", "Image", "Passes", "Launched", "Recorded and updated", "Replayed"}, 2);
  Pictures pictures;
  for (const char* chain : {"photo", "inspection"}) {
    for (const Size size : {Size{1920, 1080}, full_size})
      report.attempt(chain, [&] { print_row(chain, pictures.work(chain, {{size, rgb8}})); });
  }
}

}  // namespace warplight
