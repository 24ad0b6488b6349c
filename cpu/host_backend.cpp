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

Plane HostBackend::allocate(const Shape& shape, Rect window) {
  Plane plane{packed_rows(shape, window), {}};
  plane.buffer = pool_.acquire(plane.rows.bytes());
  plane.rows.data = plane.buffer.get();
  return plane;
}

void HostBackend::reserve(const Shape& shape) {
  std::array<Plane, planes_in_flight> planes;
  for (Plane& plane : planes) plane = allocate(shape, shape.bounds());
}

Plane HostBackend::upload(const Image& image, Rect window) {
  return {image.rows().part(window), image.plane().buffer};
}

void HostBackend::run(const PassJob& job) {
  timeline_.record(SpanKind::kernel, job.pass.name(), job.bytes_moved(), [&] {
    if (const auto level = compute(job))
      timeline_.findings.push_back({job.pass.stages[0].step, *level});
  });
}

Timeline HostBackend::finish() { return std::exchange(timeline_, {}); }

}  // namespace warplight
