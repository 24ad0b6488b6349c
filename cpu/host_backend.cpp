#include "cpu/host_backend.h"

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

void HostBackend::run(const PassJob& job) {
  timeline_.record(SpanKind::kernel, job.pass.name(), job.bytes_moved(), [&] {
    if (const auto level = compute(job))
      timeline_.findings.push_back({job.pass.stages[0].step, *level});
  });
}

Timeline HostBackend::finish() { return std::exchange(timeline_, {}); }

}  // namespace warplight
