#pragma once

#include "core/chain/chain.h"

// Edits to the list of steps that leave every other step on its own branch, and every name with its
// meaning. An Error says why one cannot be made.
namespace warplight {

/// A step that changes nothing, and makes that picture the result.
Step showing(const Value& from);

/// The picture goes through the new step. Its place is at the start, or after a step that the
/// picture goes through.
Chain with_step_inserted(Chain chain, std::size_t place, Step step);
/// With a new step at its end, which has the operation's starting values. A mask gets a name.
Chain with_step_added(Chain chain, const Operation& operation);
/// A step that starts a branch leaves its `from` to the next.
Chain without_step(const Chain& chain, int step);
/// It ends at index `to`. A branch's `from` stays with whichever step comes first in it.
Chain with_step_moved(const Chain& chain, int from, int to);
/// The step runs twice, and its name stands for the second result. A mask gets another name.
Chain with_step_doubled(Chain chain, int step);
/// With its starting values, on the same images, with the same code and under the same name.
Chain with_step_reset(Chain chain, int step);
/// A new name is also given to every step that uses the old one.
Chain with_value(const Chain& chain, int step, std::size_t parameter, Value value);

/// With other names in place of those that `other` gives too.
Chain named_apart(const Chain& other, Chain chain);
/// One chain and then another, to which the first one's result is the source. Names that both give
/// are told apart. The second one's `develop` takes the place of the first one's.
Chain followed_by(Chain first, Chain second);

/// The chain as far as a step, whose result is that step's own even if it is a mask.
Chain up_to_step(const Chain& chain, int step);
/// The chain whose result a step works on.
Chain before_step(const Chain& chain, int step);

/// `steps` in place of the chain's own, between the comments that belong to no step.
Chain with_steps(Chain chain, const Chain& steps);
/// `fresh` with the comments of the step that it replaces.
Step in_place_of(const Step& old, Step fresh);

}  // namespace warplight
