#pragma once

#include <optional>

namespace warplight {

struct PretendedCard {
  std::optional<int> driver = {};      ///< 12020 for one that supports CUDA 12.2.
  std::optional<int> capability = {};  ///< 61 for sm_61.
  bool draws_the_display = true;
};

/// CUDA describes the first card so, for as long as this lives. It needs no GPU.
class Pretence {
 public:
  explicit Pretence(const PretendedCard& card);
  Pretence(const Pretence&) = delete;
  Pretence& operator=(const Pretence&) = delete;
  ~Pretence();
};

}  // namespace warplight
