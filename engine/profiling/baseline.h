#pragma once

#include <functional>

#include "engine/profiling/profile.h"

namespace warplight {

/// The worst comes last.
enum class Outcome { no_slower, unclear, slower };

/// One figure, in a saved profile and in a new one.
struct Change {
  std::string name;
  Figure before;
  Figure after;
  bool decides = false;  ///< A total does. A phase only explains it.

  /// How far the medians may differ by chance.
  [[nodiscard]] double noise_ms() const;
  [[nodiscard]] Outcome outcome() const;
};

struct BaselineReport {
  std::vector<Change> changes;
  std::vector<std::string>
      unmeasured;                  ///< Totals of the baseline's that were due, and are missing.
  std::vector<std::string> notes;  ///< What the two profiles do not share.

  [[nodiscard]] Outcome outcome() const;
  /// The outcome and its cause, as a sentence.
  [[nodiscard]] std::string verdict() const;
  [[nodiscard]] std::string table() const;
};

/// If a backend was `named`, the baseline's others are not due. An Error if they share none.
BaselineReport compare_with_baseline(const Profile& profile, const Profile& baseline,
                                     bool named = false);

/// Replaces the profile's warm figures with those of `measure(effort)`, at twice the effort each
/// time, until it is clear of the baseline, or slower twice running, or a few rounds have passed.
BaselineReport measure_until_clear(Profile& profile, const Profile& baseline, bool named,
                                   const std::function<Profile(int effort)>& measure);

}  // namespace warplight
