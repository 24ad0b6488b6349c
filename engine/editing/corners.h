#pragma once

#include "core/chain/chain.h"

namespace warplight {

/// A chain's last `perspective`, or a new one, while its corners are being placed.
class CorneredChain {
 public:
  explicit CorneredChain(Chain chain);

  /// Its result is the picture that the corners lie on.
  [[nodiscard]] Chain before() const;
  /// On a picture of that size. A step that changes nothing has them a little way in.
  [[nodiscard]] Grid corners(Size picture) const;
  [[nodiscard]] Chain with_corners(const Grid& corners) const;

 private:
  Chain chain_;
  int step_ = -1;
};

}  // namespace warplight
