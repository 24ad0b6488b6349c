#pragma once

#include "core/ops/whole_image.h"

// The steps that run the user's own code. The engine compiles it, and says what it lowers to.
namespace warplight {

class UserRoutine;

struct Code {
  static Operation declare();
  static void lower(const Step& step, Lowering& stages);
};

struct Kernel {
  static Operation declare();
  static void lower(const Step& step, Lowering& stages) { Code::lower(step, stages); }

  /// The steps that its `like` names, if it has one. An Error if they are not all built in.
  static std::optional<Chain> like(const Step& step);
};

/// A filter that has no definition here. Each backend hands its passes to the routine.
struct UserFilter {
  [[nodiscard]] Rect needs(Rect region) const {
    return is_whole ? WholeImage::needs(region) : region.grown(radius, radius);
  }
  /// A guess, which supposes that it reads every neighbour that it may.
  [[nodiscard]] double cost() const { return 10. + 2. * (2 * radius + 1) * (2 * radius + 1); }

  std::shared_ptr<const UserRoutine> routine;
  int radius = 0;
  bool is_whole = false;
};

}  // namespace warplight
