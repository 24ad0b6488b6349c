#pragma once

#include "engine/profiling/profiler.h"

namespace warplight {

/// Warm runs of one thing.
struct Sampled {
  Figure total;
  std::vector<Phase> phases;
  int strips = 1;
};

/// One run's spans as phases of one sample each. Each strip repeats the spans of the first, and is
/// added to it. Allocating that held up another span is taken out of that span.
std::vector<Phase> phases_of(const std::vector<Span>& spans);

/// What all measurements share: the options, the time budget, the progress and the notes.
class Sampler {
 public:
  /// `Queued` work follows the emptying of the cache on its stream at once, which hides the host's
  /// launching from its phases, but leaves its total meaningless.
  enum class Start { idle, queued };

  /// The budget and the progress are shared equally among `figures` samplings.
  Sampler(ProfileOptions options, int figures, Profile& profile);

  [[nodiscard]] const ProfileOptions& options() const { return options_; }
  [[nodiscard]] int device() const;
  [[nodiscard]] Profile& profile() const { return profile_; }

  /// Times `run` by the host's clock, until the stopping rule is met.
  Sampled sample(const std::string& what, Backend& backend, const std::function<Timeline()>& run,
                 Start start = Start::idle);
  /// The same for work that returns its own time.
  Figure sample_self_timed(const std::string& what, Backend& backend,
                           const std::function<double()>& run, Start start = Start::queued);
  void announce(const std::string& what) const;

  /// A workspace that keeps `source` in the backend's memory, within the budget.
  [[nodiscard]] Workspace resident_workspace(BackendKind kind, const Image& source) const;
  /// Null, with a note that `left_out` is, if there is none that can draw that way.
  Screen* screen_for(Screen::Way way, std::string_view left_out);

 private:
  ProfileOptions options_;
  int figures_;
  int taken_ = 0;
  Profile& profile_;
  std::unique_ptr<Screen> screen_;
};

}  // namespace warplight
