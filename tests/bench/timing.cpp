#include "bench/timing.h"

#include <cstring>
#include <future>

#include "core/pass_job.h"
#include "cpu/cpu_backend.h"
#include "engine/backends.h"
#include "engine/workspace.h"
#include "kernels/cuda_backend.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

/// `once` runs the work and returns its time. The first run only warms up.
template <class Once>
Timed repeat(int runs, Once once) {
  once();
  Samples samples;
  for (int i = 0; i < runs; ++i) samples.add(once());
  return {samples.median(), samples.spread(), {}, 0, {}};
}

constexpr int device_runs = 41;

double device_time(const Timeline& timeline) {
  double start = std::numeric_limits<double>::infinity();
  double end = 0;
  for (const Span& span : timeline.spans) {
    if (span.kind != SpanKind::kernel && span.kind != SpanKind::convert) continue;
    start = std::min(start, span.start_ms);
    end = std::max(end, span.end_ms);
  }
  return end - start;
}

}  // namespace

Timed time_cuda(const Plan& plan, const Image& input, bool packed) {
  Workspace workspace(make_backend(BackendKind::cuda),
                      packed ? Workspace::Keep::packed_source : Workspace::Keep::source);
  workspace.set_source(input);
  Backend& backend = workspace.backend();
  const Plane output = backend.allocate(plan.output(), plan.output().bounds());
  Timeline last;
  Timed timed = repeat(device_runs, [&] {
    backend.evict_cache();
    last = workspace.render(plan, backend.target_for(output));
    return device_time(last);
  });
  const int channels = packed || input.rows().channels == 1 ? input.rows().channels : 4;
  timed.bytes = plan.passes.size() == 1
                    ? last.spans.back().bytes
                    : input.rows().bytes() / input.rows().channels * channels + output.rows.bytes();

  // The very rows that were timed are the ones checked.
  timed.result = Image(plan.output());
  const Pass copy = plan_chain({}, plan.output()).passes.front();
  backend.run({copy, output.rows, {Rows{}}, Target::host(timed.result.rows()), {}});
  backend.finish();
  return timed;
}

Timed time_cpu(const Plan& plan, const Image& input) {
  Workspace workspace(make_backend(BackendKind::cpu), Workspace::Keep::source);
  workspace.set_source(input);
  const Image result(plan.output());
  Timed timed = repeat(5, [&] {
    const double start = now_ms();
    workspace.render(plan, Target::host(result.rows()));
    return now_ms() - start;
  });
  timed.result = result;
  return timed;
}

double time_device_copy(std::size_t bytes) {
  CudaBackend backend(0);
  SpanRecorder recorder(backend.stream());
  const Buffer from = allocate_device_memory(bytes / 2);
  const Buffer to = allocate_device_memory(bytes / 2);
  const auto copy = [&] {
    check(cudaMemcpyAsync(to.get(), from.get(), bytes / 2, cudaMemcpyDeviceToDevice,
                          backend.stream()),
          "copying");
  };
  return repeat(device_runs,
                [&] {
                  backend.evict_cache();
                  recorder.on_device(SpanKind::kernel, "copy", bytes, copy);
                  return device_time(recorder.finish());
                })
      .median_ms;
}

Timed time_npp(const std::string& program, const std::string& job, const Image& input,
               const Shape& output) {
  const ScratchFolder folder;
  folder.write("pixels", {input.rows().at<const char>(0, 0), input.rows().bytes()});
  const Size size = input.shape().size;
  const std::string command = concat("'", program, "' ", job, " ", size.width, " ", size.height,
                                     " '", folder / "pixels", "' >'", folder / "times", "'");
  if (std::system(command.c_str()) != 0) throw Error("the NPP program failed");
  Timed timed;
  std::istringstream(folder.read("times")) >> timed.median_ms >> timed.spread_ms >> timed.call;
  timed.result = Image(output);
  const std::string pixels = folder.read("pixels");
  if (pixels.size() != timed.result.rows().bytes())
    throw Error("the NPP result has the wrong size");
  std::memcpy(timed.result.rows().data, pixels.data(), pixels.size());
  return timed;
}

Image reference_result(const Plan& plan, const Image& input) {
  Image result(plan.output());
  std::vector<std::future<void>> work;
  for (const Rect strip : strips_of(plan.output().bounds(), cpu_threads())) {
    work.push_back(std::async(std::launch::async, [&, strip] {
      Workspace workspace(make_backend(BackendKind::reference), Workspace::Keep::nothing);
      workspace.set_source(input);
      workspace.render(plan, Target::host(result.rows().part(strip)));
    }));
  }
  for (std::future<void>& part : work) part.get();
  return result;
}

}  // namespace warplight
