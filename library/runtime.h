#pragma once

#include "engine/files/step_files.h"
#include "library/runs.h"

namespace warplight {

/// What stands behind a `wl::Chain`. Threads may share it, and a call keeps the values that it
/// started with.
class Runtime {
 public:
  explicit Runtime(const Chain& chain);

  [[nodiscard]] std::shared_ptr<const Recipe> recipe() const;
  void set(std::string_view parameter, std::string_view value);
  std::vector<wl::Table> run(const Recipe& recipe, const wl::ConstView& input,
                             const wl::View& output, const wl::Options& options);
  /// The result is in sRGB, or is a camera RAW's linear data.
  Image run_on_file(const Image& file, wl::Backend backend);

 private:
  void adopt(Chain chain);

  std::mutex editing_;
  StepFiles files_{Trust::typed};
  mutable std::mutex mutex_;
  std::shared_ptr<const Recipe> recipe_;
  HostRuns on_host_;
  DeviceRuns on_device_;
};

}  // namespace warplight
