#include "bench/device_timer.h"

#include "engine/run/backends.h"
#include "kernels/runtime/cuda_backend.h"

namespace warplight {
namespace {

/// Outputs are filled with this first, so that a pixel that was not written shows.
constexpr int poison = 0xCD;

struct Output {
  Target target;
  Fetch fetch;
};

/// `copy(rows)` fills host rows that are laid out as the target's.
template <class Copy>
Output output_of(const Target& target, const Copy& copy) {
  // The poison was written on the default stream, which the backend's does not wait for.
  check(cudaDeviceSynchronize(), "clearing the output");
  return {target, [=](Rect region) {
            OwnedRows host{target.rows, {}};
            host.rows.window = region;
            host.rows.pitch = static_cast<std::ptrdiff_t>(host.rows.row_bytes());
            host.buffer = allocate_host_memory(host.rows.bytes());
            host.rows.data = host.buffer.get();
            check(copy(host.rows), "fetching a result");
            return host;
          }};
}

Output rows_output(Backend& backend, const Shape& shape) {
  const OwnedRows owned = backend.allocate(shape, shape.bounds());
  const Rows& rows = owned.rows;
  check(cudaMemset2D(rows.data, rows.pitch, poison, rows.row_bytes(), rows.window.height),
        "clearing the output");
  return output_of(backend.target_for(owned), [owned](const Rows& host) {
    return cudaMemcpy2D(host.data, host.pitch, owned.rows.part(host.window).data, owned.rows.pitch,
                        host.row_bytes(), host.window.height, cudaMemcpyDeviceToHost);
  });
}

/// An array like the one that a registered texture maps to, and a surface over it.
class Surface {
 public:
  explicit Surface(const Shape& shape) {
    const int bits = 8 * sample_bytes(shape.format.depth);
    const int more = shape.format.channels() == 1 ? 0 : bits;
    const cudaChannelFormatDesc texel{bits, more, more, more,
                                      shape.format.depth == Depth::f32
                                          ? cudaChannelFormatKindFloat
                                          : cudaChannelFormatKindUnsigned};
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    check(cudaMallocArray(&resource.res.array.array, &texel, shape.size.width, shape.size.height,
                          cudaArraySurfaceLoadStore),
          "allocating an array");
    array_.reset(resource.res.array.array);
    check(cudaCreateSurfaceObject(&object_, &resource), "creating a surface");
  }
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface() { cudaDestroySurfaceObject(object_); }

  [[nodiscard]] cudaArray_t array() const { return array_.get(); }
  [[nodiscard]] cudaSurfaceObject_t object() const { return object_; }

 private:
  std::unique_ptr<cudaArray, Destroyer<cudaFreeArray>> array_;
  cudaSurfaceObject_t object_ = 0;
};

Output surface_output(Backend& backend, const Shape& shape) {
  const auto surface = std::make_shared<Surface>(shape);
  const Output poisoned = rows_output(backend, shape);
  const Rows& rows = poisoned.target.rows;
  check(cudaMemcpy2DToArray(surface->array(), 0, 0, rows.data, rows.pitch, rows.row_bytes(),
                            rows.window.height, cudaMemcpyDeviceToDevice),
        "clearing the output");
  return output_of(Target::over_surface(surface->object(), shape), [surface](const Rows& host) {
    return cudaMemcpy2DFromArray(host.data, host.pitch, surface->array(),
                                 host.window.x * host.pixel_bytes(), host.window.y,
                                 host.row_bytes(), host.window.height, cudaMemcpyDeviceToHost);
  });
}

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

DeviceTimer::DeviceTimer() : workspace_(make_backend(BackendKind::cuda), Workspace::Keep::source) {}

DeviceRun DeviceTimer::time(const Work& work, DeviceRoute route, Runs runs) {
  const bool packed = route == DeviceRoute::from_packed;
  const auto keep = packed ? Workspace::Keep::packed_source : Workspace::Keep::source;
  if (std::exchange(keep_, keep) != keep) workspace_.set_keep(keep);
  if (workspace_.source().rows().data != work.input.rows().data) workspace_.set_source(work.input);

  Backend& backend = workspace_.backend();
  const Output output = route == DeviceRoute::to_surface
                            ? surface_output(backend, work.plan.output())
                            : rows_output(backend, work.plan.output());
  const Timing timing = repeat(runs, [&] {
    backend.evict_cache();
    return device_time(workspace_.render(work.plan, output.target));
  });
  Rows input = work.input.rows();
  if (input.channels == 3 && !packed) input.channels = 4;
  return {timing, input.bytes() + work.second.rows().bytes() + output.target.rows.bytes(),
          output.fetch};
}

double DeviceTimer::copy_ms(std::size_t bytes) {
  if (const auto known = copies_ms_.find(bytes); known != copies_ms_.end()) return known->second;
  auto& backend = dynamic_cast<CudaBackend&>(workspace_.backend());
  SpanRecorder recorder(backend.stream());
  const Buffer from = allocate_device_memory(bytes / 2);
  const Buffer to = allocate_device_memory(bytes / 2);
  const auto copy = [&] {
    check(cudaMemcpyAsync(to.get(), from.get(), bytes / 2, cudaMemcpyDeviceToDevice,
                          backend.stream()),
          "copying");
  };
  const Timing timing = repeat(thorough, [&] {
    backend.evict_cache();
    recorder.on_device(SpanKind::kernel, "copy", bytes, copy);
    return device_time(recorder.finish());
  });
  return copies_ms_[bytes] = timing.median_ms;
}

}  // namespace warplight
