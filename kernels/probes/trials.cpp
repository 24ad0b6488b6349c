#include "kernels/probes/trials.h"

#include <cstring>
#include <future>
#include <random>

#include "kernels/probes/trial_kernels.h"
#include "kernels/runtime/cuda_backend.h"
#include "kernels/runtime/launchers.h"

namespace warplight {
namespace {

using Work = std::function<void()>;

/// A trial's stream and clocks, and its way of telling whether an output is right.
class Rig {
 public:
  Rig(Backend& backend, const TakeTrial& take)
      : stream_(dynamic_cast<CudaBackend&>(backend).stream()), recorder_(stream_), take_(take) {}

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  void copy(const Buffer& to, const Buffer& from, std::size_t bytes) const {
    check(cudaMemcpyAsync(to.get(), from.get(), bytes, cudaMemcpyDefault, stream_), "copying");
  }
  void fill(const Buffer& device, int value, std::size_t bytes) const {
    check(cudaMemsetAsync(device.get(), value, bytes, stream_), "filling memory");
  }
  void wait() const { check(cudaStreamSynchronize(stream_), "running a trial"); }

  /// The trials that follow must leave `wanted`, which is on the host, in `output`.
  void expect(Buffer wanted, Buffer output, std::size_t bytes) {
    wanted_ = std::move(wanted);
    output_ = std::move(output);
    bytes_ = bytes;
  }

  void offer(Trial trial, const Work& work) {
    const Buffer seen = allocate_host_memory(bytes_);
    std::memset(seen.get(), 0, bytes_);
    copy(output_, seen, bytes_);
    wait();
    trial.run = [&] {
      const double start = now_ms();
      if (trial.by_events) {
        recorder_.on_device(SpanKind::kernel, trial.method, trial.bytes, work);
        return recorder_.finish().spans.front().duration_ms();
      }
      work();
      wait();
      return now_ms() - start;
    };
    trial.is_right = [&] {
      copy(seen, output_, bytes_);
      wait();
      return std::memcmp(seen.get(), wanted_.get(), bytes_) == 0;
    };
    take_(trial);
  }
  void by_events(const char* group, const char* method, std::size_t bytes, const Work& work) {
    offer({group, method, bytes, true, {}, {}}, work);
  }
  void by_clock(const char* group, const char* method, std::size_t bytes, const Work& work) {
    offer({group, method, bytes, false, {}, {}}, work);
  }

 private:
  cudaStream_t stream_;
  SpanRecorder recorder_;
  const TakeTrial& take_;
  Buffer wanted_;
  Buffer output_;
  std::size_t bytes_ = 0;
};

Buffer noise(Buffer buffer, std::size_t bytes) {
  // A prime period, so that no misplaced row or piece lands on its own bytes.
  std::vector<std::byte> period(65'521);
  std::minstd_rand random;
  for (std::byte& byte : period) byte = static_cast<std::byte>(random());
  for (std::size_t at = 0; at < bytes; at += period.size()) {
    std::memcpy(buffer.get() + at, period.data(), std::min(period.size(), bytes - at));
  }
  return buffer;
}

/// A word at a time, on all cores. `rgb` must have one byte to spare.
void pad_on_host(const std::byte* rgb, std::byte* rgba, std::size_t pixels) {
  const std::size_t threads = std::clamp<std::size_t>(
      pixels / 250'000, 1, std::max(std::thread::hardware_concurrency(), 1U));
  const auto pad = [=](std::size_t part) {
    for (std::size_t i = pixels * part / threads; i < pixels * (part + 1) / threads; ++i) {
      std::uint32_t word = 0;
      std::memcpy(&word, rgb + 3 * i, sizeof word);
      word |= 0xFF000000;
      std::memcpy(rgba + 4 * i, &word, sizeof word);
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t part = 1; part < threads; ++part)
    others.push_back(std::async(std::launch::async, pad, part));
  pad(0);
}

}  // namespace

void floor_trials(Backend& backend, std::size_t bytes, const TakeTrial& take) {
  Rig rig(backend, take);
  const Buffer wanted = noise(allocate_host_memory(bytes), bytes);
  const Buffer from = allocate_device_memory(bytes);
  const Buffer to = allocate_device_memory(bytes);
  rig.copy(from, wanted, bytes);
  rig.expect(wanted, to, bytes);
  rig.by_events("The card", "a copy", 2 * bytes, [&] { rig.copy(to, from, bytes); });
  rig.expect(wanted, to, 0);
  rig.by_events("The card", "a launch", 0, [&] { launch_nothing(rig.stream()); });
}

void bus_trials(Backend& backend, std::size_t bytes, const TakeTrial& take) {
  Rig rig(backend, take);
  Transfers staging(rig.stream());
  const Buffer device = allocate_device_memory(bytes);
  const Buffer wanted = noise(allocate_host_memory(bytes), bytes);
  const Buffer ordinary = noise(allocate_host_memory(bytes), bytes);
  const Buffer pinned = noise(allocate_pinned_memory(bytes), bytes);
  constexpr int row_bytes = 4096;
  const Shape shape{{row_bytes, static_cast<int>(bytes / row_bytes)}, {Depth::u8, false, false}};
  const Image on_host(shape, ordinary);
  const Image on_device(shape, device);
  constexpr const char* staged = "ordinary, staged on threads";

  rig.expect(wanted, device, bytes);
  rig.by_clock("Upload", "ordinary", bytes, [&] { rig.copy(device, ordinary, bytes); });
  rig.by_clock("Upload", staged, bytes, [&] { staging.upload(on_host.rows(), on_device.rows()); });
  rig.by_clock("Upload", "pinned", bytes, [&] { rig.copy(device, pinned, bytes); });
  rig.expect(wanted, ordinary, bytes);
  rig.by_clock("Download", "ordinary", bytes, [&] { rig.copy(ordinary, device, bytes); });
  rig.by_clock("Download", staged, bytes, [&] {
    staging.download(on_device.rows(), on_host.rows());
    staging.land_all();
  });
  rig.expect(wanted, pinned, bytes);
  rig.by_clock("Download", "pinned", bytes, [&] { rig.copy(pinned, device, bytes); });
}

void allocation_trials(Backend& backend, std::size_t bytes, const TakeTrial& take) {
  Rig rig(backend, take);
  const Buffer from = noise(allocate_pinned_memory(bytes), bytes);
  const Buffer to = allocate_pinned_memory(bytes);
  const auto round_trip = [&](const Buffer& device) {
    rig.copy(device, from, bytes);
    rig.copy(to, device, bytes);
    rig.wait();
  };
  constexpr const char* group = "Up and down, pinned";
  rig.expect(from, to, bytes);
  rig.by_clock(group, "cudaMalloc on every call", 2 * bytes,
               [&] { round_trip(allocate_device_memory(bytes)); });
  Pool pool(allocate_device_memory);
  rig.by_clock(group, "a pool", 2 * bytes, [&] { round_trip(pool.acquire(bytes)); });
}

void padding_trials(Backend& backend, std::size_t pixels, const TakeTrial& take) {
  // Whole rows with no gaps, as cudaMemcpy2D needs, and as aligned as the word kernel does.
  constexpr int width = 1024;
  const Shape shape{{width, static_cast<int>(divide_up<std::size_t>(pixels, width))}, {}};
  pixels = shape.size.area();
  Rig rig(backend, take);
  const Buffer host_rgb = noise(allocate_pinned_memory(3 * pixels + 1), 3 * pixels + 1);
  const Buffer host_rgba = allocate_pinned_memory(4 * pixels);
  const OwnedRows rgb =
      DeviceLayout(shape, shape.bounds(), 3).in(allocate_device_memory(3 * pixels));
  const OwnedRows rgba =
      DeviceLayout(shape, shape.bounds(), 4).in(allocate_device_memory(4 * pixels));
  const Buffer wanted = allocate_host_memory(4 * pixels);
  for (std::size_t i = 0; i < 4 * pixels; ++i) {
    wanted.get()[i] = i % 4 == 3 ? std::byte{0xFF} : host_rgb.get()[i / 4 * 3 + i % 4];
  }
  // Each pixel is a row of three bytes. Alpha is not written, so it is filled first.
  const auto pitched_copy = [&](const Buffer& from) {
    rig.fill(rgba.buffer, 0xFF, 4 * pixels);
    check(cudaMemcpy2DAsync(rgba.rows.data, 4, from.get(), 3, 3, pixels, cudaMemcpyDefault,
                            rig.stream()),
          "copying");
  };
  const auto by_words = [&] { launch_unpack(rgb.rows, rgba.rows, rig.stream()); };
  rig.expect(wanted, rgba.buffer, 4 * pixels);

  const char* group = "RGB to RGBA, while uploading";
  rig.by_clock(group, "padding on the host", 3 * pixels, [&] {
    pad_on_host(host_rgb.get(), host_rgba.get(), pixels);
    rig.copy(rgba.buffer, host_rgba, 4 * pixels);
  });
  rig.by_clock(group, "cudaMemcpy2D", 3 * pixels, [&] { pitched_copy(host_rgb); });
  rig.by_clock(group, "upload, then word kernel", 3 * pixels, [&] {
    rig.copy(rgb.buffer, host_rgb, 3 * pixels);
    by_words();
  });

  group = "RGB to RGBA, on the device";
  rig.by_events(group, "byte kernel", 7 * pixels,
                [&] { launch_byte_padding(rgb.rows.data, rgba.rows.data, pixels, rig.stream()); });
  rig.by_events(group, "shared-memory kernel", 7 * pixels, [&] {
    launch_shared_padding(rgb.rows.data, rgba.rows.data, pixels, rig.stream());
  });
  rig.by_events(group, "word kernel", 7 * pixels, by_words);
  rig.by_events(group, "cudaMemcpy2D", 7 * pixels, [&] { pitched_copy(rgb.buffer); });
}

}  // namespace warplight
