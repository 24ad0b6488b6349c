#pragma once

#include <map>

#include "engine/code/tokens.h"

namespace warplight {

struct Number {
  double value = 0;
  bool is_whole = true;  ///< By its type, so that dividing two of them drops the fraction, as in C.
};

using Variables = std::map<std::string, Number, std::less<>>;

/// Arithmetic as C has it: numbers, names such as `block.x`, `+ - * / %`, brackets and `sizeof`.
Number evaluate(TokenSpan tokens, const Variables& variables);

/// A number or one of CUDA's vectors, such as `uchar4`.
struct ElementType {
  enum class Kind { unsigned_integer, signed_integer, real };

  Kind kind = Kind::unsigned_integer;
  int lane_bytes = 1;
  int lanes = 1;

  [[nodiscard]] int bytes() const { return lane_bytes * lanes; }
  /// A number as one lane holds it. An Error if it does not fit.
  [[nodiscard]] std::string encoded(double value) const;
};

/// Nothing for any other type.
std::optional<ElementType> element_type(std::string_view name);

}  // namespace warplight
