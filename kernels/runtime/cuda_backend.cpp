#include "kernels/runtime/cuda_backend.h"

#include "core/code/user_code.h"
#include "core/plan/pass_job.h"
#include "kernels/runtime/launchers.h"

namespace warplight {
namespace {

Stream stream_on(int device, bool is_wanted) {
  start_device(device);
  check_kernels_load();
  return is_wanted ? make_stream() : nullptr;
}

/// Where the width allows, its rows have no gaps, and so cross the bus as one run of bytes.
DeviceLayout layout_for_bus(const Rows& host) {
  constexpr std::size_t vector_bytes = 16;
  return {host.shape, host.window, host.channels, vector_bytes};
}

/// Per-pixel passes, the user's code and some filters read packed RGB as it is.
bool needs_padding(const Pass& pass) {
  const auto takes_it = [&](const auto& kind) {
    if constexpr (requires { reads_packed(kind, Format{}); })
      return reads_packed(kind, pass.input().format);
    return false;
  };
  return pass.input().format.channels() == 3 && pass.is_filter() &&
         user_routine_of(pass) == nullptr && !std::visit(takes_it, *filter_of(pass));
}

/// The scratch of a pass that sees the whole image, where that grows with the image.
std::size_t whole_image_bytes(const Pass& pass) {
  const Size size = pass.input().size;
  if (filter_as<Canny>(pass) != nullptr) return tracing_bytes(size);
  if (filter_as<Components>(pass) != nullptr) return labelling_bytes(size);
  return filter_as<DistanceTransform>(pass) != nullptr ? distance_bytes(size) : 0;
}

}  // namespace

int device_attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "asking about the GPU");
  return value;
}

CudaBackend::CudaBackend(int device, std::optional<cudaStream_t> lent)
    : device_(device),
      own_stream_(stream_on(device, !lent)),
      stream_(lent.value_or(own_stream_.get())),
      limits_{device_attribute(cudaDevAttrMultiProcessorCount, device),
              static_cast<std::size_t>(
                  device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device))},
      recorder_(stream()),
      device_pool_(recorded("device memory", allocate_device_memory)),
      pinned_pool_(recorded("pinned memory", allocate_pinned_memory)),
      transfers_(stream(), recorded("pinned memory", allocate_pinned_memory)),
      ring_(stream(), device_pool_),
      jpeg_(stream(), device_pool_, pinned_pool_, transfers_, recorder_),
      user_launcher_({device, 10 * device_attribute(cudaDevAttrComputeCapabilityMajor, device) +
                                  device_attribute(cudaDevAttrComputeCapabilityMinor, device)},
                     recorder_) {}

CudaBackend::~CudaBackend() {
  if (own_stream_) cudaStreamSynchronize(stream());
}

void CudaBackend::enter(int threads) {
  set_device(device_, "choosing the GPU");
  transfers_.set_threads(threads);
}

int CudaBackend::lanes_wanted(const Rows& from, const Rows& to) const {
  // One each for upload, kernels and download, and one that is being given its next strip.
  constexpr int for_the_bus = 4;
  // Staging is bound by each thread's rate of copying.
  constexpr int most_staging = 16;
  return is_pinned(from) && (to.data == nullptr || is_pinned(to)) ? for_the_bus : most_staging;
}

std::size_t CudaBackend::free_bytes() const {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking about the GPU");
  return free;
}

void CudaBackend::set_limit(std::size_t bytes) {
  if (bytes == device_pool_.limit()) return;
  const std::size_t ring_bytes = ring_.usual_bytes();
  device_pool_.set_limit(bytes);
  if (ring_.usual_bytes() != ring_bytes) trim();
}

std::size_t CudaBackend::image_bytes(const Shape& shape, Rect window) const {
  return Pool::granted(DeviceLayout(shape, window, shape.format.padded_channels()).bytes());
}

std::size_t CudaBackend::working_bytes(const Pass& pass, Rect region) const {
  if (!pass.is_filter() || pass.inputs.empty()) return ring_.usual_bytes();
  const Rect input = region == pass.output().bounds() ? pass.input().bounds() : pass.needs(region);
  // Uploaded RGB stays packed beside the padded copy that a filter reads.
  const std::size_t packed =
      needs_padding(pass) ? Pool::granted(DeviceLayout(pass.input(), input, 3).bytes()) : 0;
  const std::size_t scratch = pass.sees_whole_image() ? whole_image_bytes(pass) : 0;
  return packed + (scratch > 0 ? Pool::granted(scratch) : ring_.usual_bytes());
}

Pool::Allocate CudaBackend::recorded(const char* name, Buffer (*allocator)(std::size_t)) {
  return [this, name, allocator](std::size_t bytes) {
    Buffer buffer;
    recorder_.on_host(SpanKind::allocate, name, bytes, [&] { buffer = allocator(bytes); });
    return buffer;
  };
}

OwnedRows CudaBackend::allocate_as(const DeviceLayout& layout) {
  return layout.in(device_pool_.acquire(layout.bytes()));
}

OwnedRows CudaBackend::allocate(const Shape& shape, Rect window) {
  return allocate_as({shape, window, shape.format.padded_channels()});
}

Image CudaBackend::allocate_host(const Shape& shape) {
  return {shape, pinned_pool_.acquire(Image::bytes_of(shape))};
}

void CudaBackend::reserve(const Shape& shape, std::size_t images) {
  constexpr std::size_t halo_margin = std::size_t{32} << 20;
  constexpr std::size_t most_scratch_per_pixel = 40;
  const std::size_t wanted = shape.size.area() * most_scratch_per_pixel;
  ring_.reserve();
  // The scratch is taken first, or an image would take its larger block.
  const Buffer scratch = device_pool_.acquire(std::min(wanted, scratch_bytes) + halo_margin);
  std::vector<OwnedRows> owned_images(images);
  for (OwnedRows& owned : owned_images) owned = allocate(shape, shape.bounds());
}

void CudaBackend::trim() {
  ring_.release();
  device_pool_.trim();
  pinned_pool_.trim();
}

OwnedRows CudaBackend::upload(const Image& image, Rect window) {
  const Rows rows = packed_rows(image.shape(), window);
  // A whole image may stay, and be read many times.
  OwnedRows owned =
      allocate_as(window == image.shape().bounds() ? DeviceLayout(rows.shape, window, rows.channels)
                                                   : layout_for_bus(rows));
  recorder_.on_device(SpanKind::upload, "upload", owned.rows.bytes(),
                      [&] { transfers_.upload(image.rows(), owned.rows); });
  // An upload leaves the cache full and the stream idle, so the next kernel's span would take in
  // write-backs and the host's launching. Emptying it again is under 2% of a job this large.
  constexpr std::size_t large = 16 * megabyte;
  if (eviction_ && recorder_.timed() && owned.rows.bytes() >= large) evict_cache();
  return owned;
}

OwnedRows CudaBackend::unpack(const OwnedRows& owned) {
  if (owned.rows.channels != 3) return owned;
  OwnedRows padded = allocate(owned.rows.shape, owned.rows.window);
  recorder_.on_device(SpanKind::convert, "RGB to RGBA", owned.rows.bytes() + padded.rows.bytes(),
                      [&] { launch_unpack(owned.rows, padded.rows, stream()); });
  return padded;
}

void CudaBackend::run(const PassJob& job) {
  const Filter* filter = filter_of(job.pass);
  const OwnedRows input =
      needs_padding(job.pass) ? unpack({job.input, {}}) : OwnedRows{job.input, {}};
  const bool for_host = job.output.kind == Target::Kind::host_rows;
  const Rows& wanted = job.output.rows;
  const OwnedRows packed = for_host ? allocate_as(layout_for_bus(wanted)) : OwnedRows{};

  const PassJob on_device{job.pass, input.rows, job.others,
                          for_host ? target_for(packed) : job.output, job.stop};
  const Stage& first = job.pass.stages.front();
  const KernelJob kernels{.input = on_device.input,
                          .output = on_device.output,
                          .stop = job.stop,
                          .stream = stream(),
                          .limits = limits_,
                          .ring = ring_,
                          .pool = device_pool_,
                          .findings = recorder_.findings(),
                          .step = first.step,
                          .key = concat(first.key),
                          .cost = first.cost()};
  ring_.begin_pass();
  if (user_routine_of(job.pass) != nullptr) {
    // Whoever empties the cache before a run means the user's kernel to find it so.
    user_launcher_.run(on_device, kernels, [&] {
      if (eviction_ && recorder_.timed()) evict_cache();
    });
  } else {
    recorder_.on_device(SpanKind::kernel, job.pass.name(), on_device.bytes_moved(), [&] {
      if (!job.pass.parts.empty() && (launch_network_input(on_device, kernels) ||
                                      launch_sampled_morphology(on_device, kernels) ||
                                      launch_filmed_mosaic(on_device, kernels)))
        return;
      if (filter == nullptr) return launch_program(on_device, kernels);
      const auto launch = [&]<class Kind>(const Kind& kind) {
        if constexpr (!std::is_same_v<Kind, UserFilter>)
          launch_filter(beside(kind, job.others), kernels);
      };
      std::visit(launch, *filter);
    });
  }

  if (!for_host) return;
  recorder_.on_device(SpanKind::download, "download", wanted.bytes(), [&] {
    transfers_.download(packed.rows, wanted);
    if (recorder_.timed()) transfers_.land_all();
  });
}

Timeline CudaBackend::finish() {
  transfers_.land_all();
  return recorder_.finish();
}

Timeline CudaBackend::advance() {
  if (recorder_.timed()) return finish();
  transfers_.advance();
  return recorder_.take();
}

void CudaBackend::evict_cache() {
  const std::size_t bytes = std::size_t{4} * device_attribute(cudaDevAttrL2CacheSize, device_);
  if (!eviction_) {
    eviction_ = allocate_device_memory(bytes);
    check(cudaMemsetAsync(eviction_.get(), 0, bytes, stream()), "clearing memory");
  }
  launch_eviction(eviction_.get(), bytes, stream());
}

}  // namespace warplight
