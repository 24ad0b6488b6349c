#pragma once

#include "engine/profiling/sampler.h"

namespace warplight {

/// The ways of running one chain on one image with one backend. Each warms up first, and has its
/// result checked afterwards.
class TimedChain {
 public:
  TimedChain(Sampler& sampler, Streamer& streamer, const Image& image, const Chain& chain);

  [[nodiscard]] BackendKind backend() const { return backend_; }
  [[nodiscard]] const Plan& plan() const { return pipeline_.plan; }
  [[nodiscard]] Plan plan(Fusion fusion) const {
    return plan_chain(chain_, pipeline_.source.shape(), fusion);
  }
  /// What the run before the samples took, in the last of the calls below.
  [[nodiscard]] double warm_up_ms() const { return warm_up_ms_; }

  enum class Memory { ordinary, pinned };
  /// Timing a device's spans costs strips some of their overlap.
  enum class Spans { timed, untimed };

  /// One run with no warming up, and then the freeing of what it allocated.
  Sampled first_run(int strips);
  /// From host memory to host memory. 0 strips is as many as suit.
  Sampled streamed(Memory memory, int strips, Spans spans);
  /// The times of runs that follow one another at once, until there are `most` or the time is
  /// spent.
  std::vector<double> in_a_row(int strips, std::size_t most, double budget_ms);
  /// The run, of a few, whose total is the median.
  Trace trace(std::string name, Memory memory, int strips);

  /// From the bytes of the image's file to those of its result, at the usual quality. On a CPU the
  /// phases follow one another. Nothing unless the file is a JPEG that the GPU's codec takes.
  std::optional<Sampled> from_jpeg_to_jpeg(const std::string& file);

  /// With the source in the backend's memory, and the result left there. Timed spans give only the
  /// phases, and untimed ones only the total. Nothing, with a note, if it does not fit.
  std::optional<Sampled> resident(Fusion fusion, Spans spans);
  /// The same into a texture.
  std::optional<Sampled> shown(Screen& screen, Screen::Way way);

 private:
  struct HostJob {
    Pipeline pipeline;
    Image result;
  };

  const HostJob& job_in(Memory memory);
  Timeline stream(const HostJob& job, int strips);
  void warm_up(const std::function<Timeline()>& run);
  void check(const Image& result, std::string_view way);
  [[nodiscard]] std::string title(std::string_view way) const;
  void note_misfit();

  Sampler& sampler_;
  Streamer& streamer_;
  BackendKind backend_;
  Chain chain_;
  Pipeline pipeline_;
  std::map<Memory, HostJob> jobs_;
  Image checked_;
  double warm_up_ms_ = 0;
};

}  // namespace warplight
