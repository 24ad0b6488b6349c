#pragma once

#include "core/plan/backend.h"
#include "kernels/jpeg/device_codec.h"
#include "kernels/runtime/kernel_job.h"
#include "kernels/runtime/span_recorder.h"
#include "kernels/runtime/transfers.h"
#include "kernels/user/user_launcher.h"

namespace warplight {

/// Makes it the thread's current device, and makes its context if that is the first time.
void start_device(int device);
int device_attribute(cudaDeviceAttr which, int device);

/// The `cuda` backend: one stream on one device, with its own pools. It sets the current device
/// of the thread that makes it, and of any that enters it.
class CudaBackend final : public Backend {
 public:
  /// With a stream of the caller's, which may end before the backend does, it makes none.
  explicit CudaBackend(int device, std::optional<cudaStream_t> lent = {});
  ~CudaBackend() override;

  [[nodiscard]] BackendKind kind() const override { return BackendKind::cuda; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] SpanRecorder& recorder() { return recorder_; }

  void enter(int threads) override;
  void set_timed(bool timed) override { recorder_.set_timed(timed); }
  [[nodiscard]] int lanes_wanted(const Rows& from, const Rows& to) const override;
  [[nodiscard]] std::size_t free_bytes() const override;
  void set_limit(std::size_t bytes) override;
  [[nodiscard]] std::size_t image_bytes(const Shape& shape, Rect window) const override;
  [[nodiscard]] std::size_t working_bytes(const Pass& pass, Rect region) const override;

  OwnedRows allocate(const Shape& shape, Rect window) override;
  Image allocate_host(const Shape& shape) override;
  void reserve(const Shape& shape, std::size_t images) override;
  void trim() override;
  OwnedRows upload(const Image& image, Rect window) override;
  OwnedRows unpack(const OwnedRows& owned) override;
  void run(const PassJob& job) override;
  [[nodiscard]] JpegCodec* jpeg_codec() override { return &jpeg_; }
  void evict_cache() override;
  Timeline finish() override;
  Timeline advance() override;
  Timeline hand_over() override { return own_stream_ ? finish() : recorder_.take(); }

 private:
  Pool::Allocate recorded(const char* name, Buffer (*allocator)(std::size_t));
  OwnedRows allocate_as(const DeviceLayout& layout);

  int device_;
  Stream own_stream_;
  cudaStream_t stream_;
  DeviceLimits limits_;
  SpanRecorder recorder_;
  Pool device_pool_;
  Pool pinned_pool_;
  Transfers transfers_;
  ConstantRing ring_;
  DeviceJpegCodec jpeg_;
  UserLauncher user_launcher_;
  Buffer eviction_;
};

}  // namespace warplight
