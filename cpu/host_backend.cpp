#include "cpu/host_backend.h"

#include "core/code/user_code.h"
#include "core/plan/pass_job.h"

namespace warplight {

HostBackend::HostBackend()
    : pool_([this](std::size_t bytes) {
        Buffer buffer;
        timeline_.record(SpanKind::allocate, "host memory", bytes,
                         [&] { buffer = allocate_host_memory(bytes); });
        return buffer;
      }) {}

OwnedRows HostBackend::allocate(const Shape& shape, Rect window) {
  OwnedRows owned{packed_rows(shape, window), {}};
  owned.buffer = pool_.acquire(owned.rows.bytes());
  owned.rows.data = owned.buffer.get();
  return owned;
}

void HostBackend::reserve(const Shape& shape, std::size_t images) {
  std::vector<OwnedRows> owned_images(images);
  for (OwnedRows& owned : owned_images) owned = allocate(shape, shape.bounds());
}

OwnedRows HostBackend::upload(const Image& image, Rect window) {
  return {image.rows().part(window), image.owned().buffer};
}

void HostBackend::run_parts(const PassJob& job) {
  const std::vector<Pass>& parts = job.pass.parts;
  // As when passes are scheduled, the whole of an output is given the whole of its input.
  std::vector<Rect> regions(parts.size(), job.output.region());
  for (std::size_t i = parts.size() - 1; i > 0; --i) {
    regions[i - 1] =
        regions[i] == parts[i].output().bounds() && job.input.window == job.pass.input().bounds()
            ? parts[i].input().bounds()
            : parts[i].needs(regions[i]);
  }
  OwnedRows input{job.input, {}};
  for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
    const OwnedRows output = allocate(parts[i].output(), regions[i]);
    compute({parts[i], input.rows, {}, Target::host(output.rows), job.stop});
    input = output;
  }
  compute({parts.back(), input.rows, {}, job.output, job.stop});
}

void HostBackend::run(const PassJob& job) {
  timeline_.record(SpanKind::kernel, job.pass.name(), job.bytes_moved(), [&] {
    if (!job.pass.parts.empty()) return run_parts(job);
    if (const UserRoutine* routine = user_routine_of(job.pass))
      return routine->run_on_host(job, kind());
    if (const std::optional<Finding> found = compute(job)) timeline_.findings.push_back(*found);
  });
}

Timeline HostBackend::finish() { return std::exchange(timeline_, {}); }

}  // namespace warplight
