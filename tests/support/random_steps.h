#pragma once

#include <span>

#include "core/plan/plan.h"
#include "support/images.h"

// Seeded steps and chains, made from the parameter tables alone, so that every operation in the
// list is covered without a word about it here.
namespace warplight {

/// Those that run no code of the user's, which is free to break any property.
std::span<const Operation> built_in_operations();

int between(int low, int high, Random& random);

/// A step that is valid for `input`, with its files made up and loaded.
Step random_step(const Operation& operation, const Shape& input, Random& random);
Chain random_chain(int steps, const Shape& input, Random& random);
/// One that branches, with names, masks, mixes and steps that are switched off.
Chain random_graph(int steps, const Shape& input, Random& random);

/// As `plan_chain`, but a chain that ends in a mask's step gives that mask.
Plan plan_to_last(const Chain& chain, const Shape& input, Fusion fusion = Fusion::on);

}  // namespace warplight
