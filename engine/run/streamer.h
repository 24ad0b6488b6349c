#pragma once

#include "engine/run/backends.h"
#include "engine/run/scheduler.h"

namespace warplight {

/// What `--devices` and `--gpu-memory` ask for.
struct GpuOptions {
  std::vector<int> devices = {0};  ///< None stands for all.
  std::size_t gpu_memory = 0;      ///< For each card. 0 takes most of what is free.
  int most_threads = 16;           ///< For each device.

  [[nodiscard]] int first_device() const { return devices.empty() ? 0 : devices.front(); }
};

/// One processor for `cpu` and `reference`, and one a device for `cuda`.
std::vector<Processor> processors_for(BackendKind kind, const GpuOptions& gpu_options = {});

/// A plan together with the image that it starts from.
struct Pipeline {
  Image source;
  Plan plan;
};

/// Runs any plan from host memory to host memory, in strips that overlap their transfers, on any
/// number of devices and within their budgets. On `cuda` and `reference` every way of doing so
/// gives the same bits. It serves one thread at a time.
class Streamer {
 public:
  explicit Streamer(const std::vector<Processor>& processors) : scheduler_(processors) {}

  [[nodiscard]] Backend& backend() { return scheduler_.backend(); }
  /// A line for each device that has failed since the last call.
  std::vector<std::string> take_notices() { return scheduler_.take_notices(); }
  /// Gives the device's spans their times, which costs some of the overlap.
  void set_timed(bool timed) { scheduler_.set_timed(timed); }

  /// Frees the memory that its lanes keep between jobs.
  void trim() { scheduler_.trim(); }

  /// Computes the window of `result`, in at least `strips` strips, or with 0 in as many as suit.
  Timeline render(const Pipeline& pipeline, const Rows& result, const std::stop_token& stop = {},
                  int strips = 0);
  /// The whole result as a new host image, with the source's metadata.
  Image render_image(const Pipeline& pipeline, const std::stop_token& stop = {}, int strips = 0,
                     std::vector<Finding>* findings = nullptr);

  /// Lends `work` one device, for a job that stays in its memory. It returns false if the plan and
  /// `more_bytes` do not fit there, if the work runs out of memory, or if the device was dropped.
  bool in_one_piece(const Plan& plan, std::size_t more_bytes,
                    const std::function<void(Workspace&)>& work);

  /// Does the work that needs the whole image, and leaves a pipeline of which any region is cheap.
  /// Statistics are gathered in a sweep over the strips, which reruns the passes before them. Any
  /// other such pass is run, and its result becomes a source.
  Timeline make_splittable(Pipeline& pipeline, const std::stop_token& stop = {}, int strips = 0);

 private:
  /// For a plan of which only the last pass sees the whole image. If that does not fit, the host
  /// does the part that cannot be split.
  Timeline run_unsplittable(Pipeline pipeline, const Rows& result, const std::stop_token& stop,
                            int strips);

  Scheduler scheduler_;
};

using ChosenStreamer = Chosen<std::unique_ptr<Streamer>>;

ChosenStreamer choose_streamer(BackendChoice choice, const GpuOptions& gpu_options);

}  // namespace warplight
