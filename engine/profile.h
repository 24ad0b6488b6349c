#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/plan.h"
#include "engine/statistics.h"
#include "engine/streamer.h"

namespace warplight {

/// One span of a run, over all the warm runs.
struct Phase {
  SpanKind kind = SpanKind::kernel;
  std::string name;
  std::size_t bytes = 0;
  Samples time;
};

/// One backend's measurements.
struct Run {
  BackendKind backend = BackendKind::cpu;
  double startup_ms = 0;    ///< Making the backend: on `cuda`, its context, unless that existed.
  double first_run_ms = 0;  ///< With its allocations and the loading of its kernels.
  std::vector<Phase> phases;
  Samples wall;                   ///< From ordinary host memory to ordinary host memory.
  std::optional<Samples> pinned;  ///< On `cuda`: the same between pinned buffers.
  /// On `cuda`, if it fits: with the image already on the GPU, and left there.
  std::optional<Samples> resident;
  int strips = 1;  ///< Of the runs that `wall` timed.
  int phase_strips = 1;

  /// The medians of the phases of one kind, added up.
  [[nodiscard]] double total_ms(SpanKind kind) const;
};

struct Machine {
  std::string cpu;
  int threads = 0;
  std::string gpu;  ///< Empty without one.
  std::string driver;
  std::string build;
};

Machine describe_machine(int device = 0);

struct Profile {
  Machine machine;
  std::string chain;
  Shape input;
  Shape output;
  std::vector<Run> runs;  ///< `cuda` first, where it ran.
  std::string verdict;    ///< One or two sentences.
  std::vector<std::string> notes;

  /// Null if that backend was not measured.
  [[nodiscard]] const Run* run(BackendKind backend) const;
};

struct ProfileOptions {
  BackendChoice backend;  ///< `auto` measures `cuda`, where it works, and `cpu`.
  Sharing sharing = {};
  Fusion fusion = Fusion::on;
  int strips = 0;  ///< 0 takes the totals in as many as suit, and the phases from an unsplit run.
  bool warm_cache = false;
  double budget_ms = 5000;  ///< For all sampling. Every figure gets five samples regardless.
};

/// Measures with backends and buffers of its own. The chain's files must have been loaded.
/// Throws Cancelled if stopped.
Profile profile_chain(const Image& image, const Chain& chain, ProfileOptions options,
                      const std::stop_token& stop = {});

/// Who wins and by how much, from the runs alone.
std::string verdict_of(const Profile& profile);

}  // namespace warplight
