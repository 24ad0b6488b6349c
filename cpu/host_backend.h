#pragma once

#include <optional>

#include "core/image/pool.h"
#include "core/plan/backend.h"

namespace warplight {

/// What `reference` and `cpu` share: pooled host memory, nothing to upload, and a steady clock.
class HostBackend : public Backend {
 public:
  HostBackend();

  OwnedRows allocate(const Shape& shape, Rect window) override;
  void reserve(const Shape& shape, std::size_t images) override;
  void trim() override { pool_.trim(); }
  OwnedRows upload(const Image& image, Rect window) override;
  void run(const PassJob& job) override;
  Timeline finish() override;

 private:
  /// Returns the level or the table that the pass found, if it looks for one.
  virtual std::optional<Finding> compute(const PassJob& job) = 0;
  void run_parts(const PassJob& job);

  Timeline timeline_;
  Pool pool_;
};

}  // namespace warplight
