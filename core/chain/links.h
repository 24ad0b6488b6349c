#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/chain/chain.h"

namespace warplight {

/// A chain's names, resolved. Each image is known by the index of the step that makes it.
struct Links {
  static constexpr int source = -1;
  /// The chain's given images count down from here, in their order.
  static constexpr int first_given = -2;

  /// What one step reads.
  struct Reads {
    int picture = source;
    std::map<std::string_view, int> named = {};  ///< By parameter, other than `from`.
  };

  /// An Error names the step whose name is unknown, made later or made twice. `@previous` is
  /// the source too, unless it is given.
  explicit Links(const Chain& chain);

  /// The steps that the result or a measurement depends on, in order.
  [[nodiscard]] std::vector<int> used() const;
  /// Those of them that the picture itself goes through.
  [[nodiscard]] std::vector<int> main_line() const;

  std::vector<Reads> steps;
  int result = source;
  std::vector<int> measuring;  ///< The steps that give tables.
};

/// A step that is switched off makes no image, and hands on its input. A mask's step still makes
/// one: the mask without its own part.
inline bool makes_an_image(const Step& step) {
  return step.enabled || step.operation().makes_mask();
}

/// The names that the step at an index can use, starting with the source's.
std::vector<std::string> names_before(const Chain& chain, std::size_t index);
/// That word and a number.
Name unused_name(const Chain& chain, std::string_view word);

/// The names that steps read and that none makes, other than the source's.
std::set<std::string> names_to_give(const Chain& chain);
inline bool reads_previous(const Chain& chain) {
  return names_to_give(chain).contains(std::string(previous_name));
}
/// With that image given as @previous, if it reads that. Its steps then run for both frames, where
/// on a lone image they run once.
Chain with_previous(Chain chain, const Image& previous);

/// A line for each step that is switched on, but that the result does not depend on.
std::vector<std::string> unused_notices(const Chain& chain);

}  // namespace warplight
