#pragma once

#include <functional>

#include "core/chain/chain.h"
#include "support/images.h"

// Holds every operation in the list to a property. A new one is held to it too, until it is listed
// as exempt with its reason.
namespace warplight {

/// Steps whose definition does not promise the property.
struct Exemption {
  std::vector<std::string_view> operations;  ///< Empty for all that `when` picks.
  std::string_view reason;
  /// Without it, the operations are exempt whatever their values.
  std::function<bool(const Step&, const Shape& input)> when = {};

  [[nodiscard]] bool covers(const Step& step, const Shape& input) const;
};

struct Property {
  std::vector<Size> sizes;
  std::vector<Exemption> exemptions;
  std::function<testing::AssertionResult(const Step&, const Shape& input)> holds;
  /// The groups that it speaks of. Empty for all.
  std::vector<Group> groups = {};
};

/// Tries random steps of each operation, on every format and each of the property's sizes. An
/// exemption is a failure too if no step needs it, which also shows that the property can fail.
void expect_of_every_operation(const Property& property, Random& random);

/// Whether the step has such a parameter, set to `value` as a user types it.
bool has_value(const Step& step, std::string_view parameter, std::string_view value);
void set_value(Step& step, std::string_view parameter, Value value);
/// The step, with `change(image)` in place of its second image, if it has one.
Step with_second_image(Step step, const std::function<Image(const Image&)>& change);

}  // namespace warplight
