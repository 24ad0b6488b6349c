#pragma once

#include "core/chain/chain.h"
#include "support/images.h"

// Seeded steps and chains, made from the parameter tables alone, so that every operation in the
// list is covered without a word about it here.
namespace warplight {

int between(int low, int high, Random& random);

/// A step that is valid for `input`, with its files made up and loaded.
Step random_step(const Operation& operation, const Shape& input, Random& random);
Chain random_chain(int steps, const Shape& input, Random& random);

}  // namespace warplight
