#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/chain/chain.h"

namespace warplight {

struct Computation;
struct Instruction;
struct Operand;
using Constants = std::shared_ptr<const std::vector<float>>;

/// One piece of a step, with its values bound to the image that it will meet. Most steps are one
/// stage; `open` is two, and a step that changes nothing is none.
struct Stage {
  /// Only the planner and the backends look inside, so nothing else depends on the operations.
  std::shared_ptr<const Computation> computation;
  Shape input;
  Shape output;
  int step = -1;  ///< Its index in the chain.
  std::string name = {};
  /// Equal for two stages that compute the same from the same input, while both plans live.
  std::string key = {};
  Constants constants = {};
  std::shared_ptr<const Operand> operand = {};

  [[nodiscard]] bool is_filter() const;
  [[nodiscard]] bool is_per_sample() const;
  /// Whether its operand is read pixel by pixel, as a .cube table is not.
  [[nodiscard]] bool reads_second_image() const;
  /// About how many operations one output pixel takes.
  [[nodiscard]] double cost() const;
  /// The instruction of a per-pixel stage, with its constants on the host and no operand yet.
  [[nodiscard]] Instruction instruction() const;
};

/// Tells colour spaces apart in a key.
std::string key_of(const ColourSpace* space);

/// A file that a stage reads, and the stages that bring it to the size and depth that it is read
/// at.
struct Operand {
  std::shared_ptr<const FileContent> content;
  std::vector<Stage> preparation;
  std::string key;  ///< Names the prepared image, as `file_key` names the file's own.

  [[nodiscard]] std::string file_key() const {
    return concat(reinterpret_cast<std::uintptr_t>(content.get()));
  }
};

}  // namespace warplight
