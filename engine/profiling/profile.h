#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/plan/backend.h"
#include "engine/profiling/statistics.h"
#include "engine/reports/machine.h"

// What the profiler measured, as plain values. Every table, chart and file is a view of these.
namespace warplight {

enum class ProfileView { phases, steps, timeline, sweep, transfers };

constexpr std::array<std::string_view, 5> profile_view_names = {"phases", "steps", "timeline",
                                                                "sweep", "transfers"};

/// One span of a run, over all its samples.
struct Phase {
  SpanKind kind = SpanKind::kernel;
  std::string name;
  std::size_t bytes = 0;
  Figure time;
};

/// The medians of the phases of one kind, added up.
double total_ms(const std::vector<Phase>& phases, SpanKind kind);

/// One backend's measurements. For a list of images, the warm figures are of all of them in turn.
struct Run {
  BackendKind backend = BackendKind::cpu;

  // Paid once.
  double startup_ms = 0;          ///< On `cuda`: starting the driver and making the context.
  double first_run_ms = 0;        ///< Split as the phases are.
  double first_run_extra_ms = 0;  ///< What that took more than a warm one.
  double loading_ms = 0;  ///< The part of it that was in kernels, which is loading their modules.
  double streams_ms = 0;  ///< What the first run in strips took more than a warm one.
  std::vector<Phase> first_phases;

  std::vector<Phase> phases;
  Figure wall;  ///< From ordinary host memory to ordinary host memory.
  int strips = 1;
  int phase_strips = 1;

  // Only on `cuda`.
  std::optional<Figure> phased;  ///< The runs that the phases are of, where they are not `wall`'s.
  std::optional<Figure> pinned;  ///< As `wall`, between pinned buffers.
  std::optional<Figure> resident;  ///< With the image already on the GPU, and left there.
  std::vector<Phase> resident_phases;
  std::optional<Figure> presented;  ///< The same into a texture, as the editor does it.
  std::vector<Phase> presented_phases;

  /// Only for JPEG files: from their bytes to those of the results, written as JPEG too.
  std::optional<Figure> jpeg;
  std::vector<Phase> jpeg_phases;

  /// The first image in a fresh process.
  [[nodiscard]] double cold_ms() const { return startup_ms + first_run_ms; }
};

struct ProfiledImage {
  std::string name;
  std::string shape;
  double decode_ms = 0;
  std::vector<Figure> wall;  ///< For each run.
};

enum class Bound { memory, arithmetic, launches };

constexpr std::array<std::string_view, 3> bound_names = {"memory", "arithmetic", "launches"};

/// A pass, with its input already in the memory of the processor that runs it.
struct PassFigures {
  std::string name;
  std::vector<int> steps;  ///< Their indices in the chain.
  bool alone = false;      ///< It is a part of the fused pass before it, run by itself.
  std::size_t bytes = 0;   ///< Read and written: on the GPU, if that ran it.
  double arithmetic = 0;   ///< Its definitions' operations for each sample read or written.
  std::optional<Figure> gpu;
  std::optional<Figure> cpu;

  /// The GPU's time, or the only one.
  [[nodiscard]] const Figure& time() const { return gpu ? *gpu : *cpu; }
};

/// What the card can do at best.
struct Floors {
  std::size_t copy_bytes = 0;  ///< Read and written.
  Figure copy;
  Figure launch;  ///< Of a kernel that does nothing.

  [[nodiscard]] double copy_rate() const;  ///< In GB/s.
};

struct Steps {
  std::vector<PassFigures> passes;
  std::optional<Floors> floors;

  /// The largest part of its time: its bytes at the copy rate, one launch, or all that is left.
  [[nodiscard]] std::optional<Bound> bound_of(const PassFigures& pass) const;
  /// The time of a pass's steps alone, less its own. Nothing if it is no fused pass.
  [[nodiscard]] std::optional<double> saved_by_fusion(std::size_t pass) const;
};

/// The spans of one typical run, which starts at 0.
struct Trace {
  std::string name;
  double total_ms = 0;
  std::vector<Span> spans;
};

/// "host", or "stream 3".
std::string track_name(int track);
/// The copies of all streams, by direction, and then each lane's own spans.
std::vector<std::pair<std::string, std::vector<Span>>> lanes_of(const Trace& trace);

struct SweepPoint {
  double x = 0;
  Figure time;
};

struct Series {
  /// Saved profiles say so only by the name.
  [[nodiscard]] bool is_of_gpu() const { return name.starts_with("GPU"); }

  std::string name;
  std::vector<SweepPoint> points;
};

struct Sweep {
  std::string over;   ///< As `--sweep` names it.
  std::string label;  ///< What x counts.
  std::vector<Series> series;
  std::optional<double> break_even;  ///< From here on the GPU wins, between two measured points.
  std::string summary;
};

/// One way of moving or converting pixels, whose output has been checked.
struct Transfer {
  std::string group;  ///< The same for all ways of doing one job.
  std::string method;
  std::size_t bytes = 0;
  Figure time;
};

/// The groups that are measured at several sizes.
constexpr std::array<std::string_view, 2> bus_groups = {"Upload", "Download"};

/// The chain on a stream of frames, from host memory to host memory.
struct FrameRate {
  BackendKind backend = BackendKind::cpu;
  Figure interval;  ///< From one result to the next, while frames come as fast as they are taken.
  Figure latency;   ///< From a frame to its result, at that rate.
  Figure lone_latency;  ///< The same with no other frame under way, as behind a slower camera.

  [[nodiscard]] double per_second() const { return 1000 / interval.median; }
};

struct Profile {
  Machine machine;
  std::string chain;
  std::vector<ProfiledImage> images;
  // These and the views after the runs are of the first image.
  Shape input;
  Shape output;
  bool fused = true;
  std::vector<Run> runs;  ///< `cuda` first, where it ran.
  Steps steps;
  std::vector<Trace> traces;
  std::optional<Sweep> sweep;
  std::vector<Transfer> transfers;
  std::vector<FrameRate> frames;  ///< For each run, if they were asked for.
  std::string verdict;
  std::vector<std::string> warnings;  ///< Why the figures may mislead.
  std::vector<std::string> notes;     ///< How they were taken, and what is missing.

  /// Null if that backend was not measured.
  [[nodiscard]] const Run* run(BackendKind backend) const;
  /// Unless it is there already.
  void note(const std::string& text);
};

/// "GPU", "CPU" or "Reference".
std::string_view processor_of(BackendKind backend);
/// "0.214 ms".
std::string time_text(double ms);
/// "64 kB" or "256 MB", in powers of two.
std::string bytes_text(std::size_t bytes);
double gigabytes_per_second(std::size_t bytes, double ms);

}  // namespace warplight
