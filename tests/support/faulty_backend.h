#pragma once

#include "core/plan/pass_job.h"
#include "cpu/host_backend.h"
#include "engine/run/backends.h"

namespace warplight {

/// It passes for `cpu` and computes as `reference` does, but after each pass of that name it adds
/// `error` to the red of some pixels.
class FaultyBackend final : public HostBackend {
 public:
  FaultyBackend(std::string pass, Rect pixels, float error)
      : pass_(std::move(pass)), pixels_(pixels), error_(error) {}

  [[nodiscard]] BackendKind kind() const override { return BackendKind::cpu; }

 private:
  std::optional<Finding> compute(const PassJob& job) override {
    reference_->run(job);
    if (job.pass.name() != pass_) return std::nullopt;
    for_each_pixel(pixels_.overlap(job.output.region()), [&](int x, int y) {
      Pixel pixel = load_pixel(job.output.rows, x, y);
      pixel.r += pixel.r + error_ > job.pass.output().format.full() ? -error_ : error_;
      store_pixel(job.output.rows, x, y, pixel);
    });
    return std::nullopt;
  }

  std::unique_ptr<Backend> reference_ = make_backend(BackendKind::reference);
  std::string pass_;
  Rect pixels_;
  float error_;
};

}  // namespace warplight
