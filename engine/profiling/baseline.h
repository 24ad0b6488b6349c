#pragma once

#include "engine/profiling/profile.h"

namespace warplight {

/// One figure, in a saved profile and in a new one.
struct Change {
  std::string name;
  Figure before;
  Figure after;
  bool decides = false;  ///< A total does. A phase only explains it.

  /// How far the medians may differ by chance.
  [[nodiscard]] double noise_ms() const;
  [[nodiscard]] bool slower() const { return after.median - before.median > noise_ms(); }
  [[nodiscard]] bool faster() const { return before.median - after.median > noise_ms(); }
};

struct BaselineReport {
  std::vector<Change> changes;
  std::vector<std::string> notes;  ///< What the two profiles do not share.

  [[nodiscard]] bool regressed() const;
  /// Keeps the faster of each figure's two measurements.
  void take_best_of(const BaselineReport& again);
  [[nodiscard]] std::string text() const;
};

/// An Error if they share no backend.
BaselineReport compare_with_baseline(const Profile& profile, const Profile& baseline);

}  // namespace warplight
