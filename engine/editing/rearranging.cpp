#include "engine/editing/rearranging.h"

#include <algorithm>
#include <span>

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
#include "engine/editing/geometry.h"
#include "engine/raw/developing.h"

namespace warplight {
namespace {

Step fresh_step(const Operation& operation) {
  return parse_chain(concat(operation.name, " ", operation.starter)).front();
}

std::string label(const Chain& chain, std::size_t step) {
  return concat("step ", step + 1, " (", chain[step].operation().name, ")");
}

/// The indexes of the step's parameters that refer to the name.
std::vector<std::size_t> uses_of(const Value& name, const Step& step) {
  std::vector<std::size_t> uses;
  for (std::size_t i = 0; i < step.values().size() && std::holds_alternative<Name>(name); ++i) {
    if (step.values()[i] == name && step.parameters()[i].kind != ParameterKind::new_name)
      uses.push_back(i);
  }
  return uses;
}

/// Refuses if a step from `first` to `last` uses the name that step `maker` gives.
void check_unused(const Chain& chain, int maker, int first, int last, std::string_view cure) {
  for (int user = first; user <= last; ++user) {
    if (uses_of(chain[maker].value("as"), chain[user]).empty()) continue;
    throw Error(concat(label(chain, user), " uses @", chain[maker].text("as"), ", which ",
                       label(chain, maker), " makes; ", cure));
  }
}

void check_unused(const Chain& chain, int maker) {
  check_unused(chain, maker, maker + 1, static_cast<int>(chain.size()) - 1,
               "change that step first");
}

/// Returns whether any of the steps had that name.
bool rename(std::span<Step> steps, std::string_view old, const Name& fresh) {
  bool found = false;
  for (Step& step : steps) {
    for (std::size_t i = 0; i < step.values().size(); ++i) {
      if (step.values()[i] != Value(Name{std::string(old)})) continue;
      step.set(i, fresh);
      found = true;
    }
  }
  return found;
}

bool starts_branch(const Step& step) { return step.has("from") && !step.operation().makes_mask(); }

/// Where the picture at `place` is taken up by a name, it is now taken up by `fresh`. Returns
/// whether it was. A mask that is measured on the source stays so.
bool redirect(Chain& chain, std::size_t place, const Name& fresh) {
  if (place == 0) {
    bool found = false;
    for (Step& step : chain) {
      if (!step.operation().makes_mask()) found |= rename({&step, 1}, source_name, fresh);
    }
    return found;
  }
  const std::vector<int> line = main_line_of(chain);
  const auto next = std::ranges::lower_bound(line, static_cast<int>(place));
  for (std::size_t i = next == line.end() ? chain.size() : *next + 1; i-- > place;) {
    if (!starts_branch(chain[i])) continue;
    chain[i].set("from", fresh);
    return true;
  }
  return false;
}

/// Makes the steps from `index` on work on that picture. Returns whether any took it up.
bool start_branch_at(Chain& chain, std::size_t index, const Value& from) {
  for (; index < chain.size() && !starts_branch(chain[index]); ++index) {
    if (!chain[index].has("from")) chain[index].set("from", from);
    if (!chain[index].operation().makes_mask()) return true;
  }
  return false;
}

}  // namespace

Step showing(const Value& from) {
  Step step(operation_named("invert"));
  step.enabled = false;
  step.set("from", from);
  return step;
}

Chain with_step_added(Chain chain, const Operation& operation) {
  Step step = fresh_step(operation);
  if (operation.makes_mask()) {
    step.set("as", unused_name(chain, "mask"));
    // One that works on another mask starts with the newest.
    if (operation.find_parameter("image"))
      step.set("image", Name{names_before(chain, chain.size()).back()});
  }
  chain.push_back(std::move(step));
  return chain;
}

Chain without_step(const Chain& chain, int step) {
  check_unused(chain, step);
  Chain rest = chain;
  rest.erase(rest.begin() + step);
  if (starts_branch(chain[step])) start_branch_at(rest, step, chain[step].value("from"));
  return rest;
}

Chain with_step_moved(const Chain& chain, int from, int to) {
  if (from == to) return chain;
  constexpr std::string_view order = "it must come after that step";
  check_unused(chain, from, from + 1, to, order);
  for (int maker = to; maker < from; ++maker) check_unused(chain, maker, from, from, order);
  int head = from;
  while (head > 0 && !starts_branch(chain[head])) --head;
  const auto end =
      std::find_if(chain.begin() + from + 1, chain.end(), starts_branch) - chain.begin();

  const bool stays_in_branch = to >= head && to < end;
  Chain moved = chain;
  moved.erase(moved.begin() + from);
  // A branch of one step can go between two others. Any other step takes a part of a branch along.
  const bool is_whole_branch = starts_branch(chain[from]) && end == from + 1 &&
                               end < std::ssize(chain) && to < std::ssize(moved) &&
                               starts_branch(moved[to]);
  const bool is_linked =
      !chain[from].operation().makes_mask() && (chain[from].has("from") || chain[from].has("as"));
  if (!stays_in_branch && is_linked && !is_whole_branch) {
    throw Error(
        concat(label(chain, from),
               " would leave its branch, and other steps would then work on other pictures; ",
               "move it in the Text tab, with its from and as"));
  }
  moved.insert(moved.begin() + to, chain[from]);
  if (stays_in_branch && starts_branch(chain[head]) && (from == head || to == head)) {
    moved[from == head ? to : head + 1].set("from", Unset{});
    start_branch_at(moved, head, chain[head].value("from"));
  }
  return moved;
}

Chain with_step_doubled(Chain chain, int step) {
  Step copy = chain.at(step);
  if (copy.operation().makes_mask()) {
    copy.set("as", unused_name(chain, "mask"));
  } else {
    copy.set("from", Unset{});
    chain[step].set("as", Unset{});
  }
  chain.insert(chain.begin() + step + 1, std::move(copy));
  return chain;
}

Chain with_step_reset(Chain chain, int step) {
  Step& reset = chain.at(step);
  const Step fresh = fresh_step(reset.operation());
  const Step old = reset;
  for (std::size_t i = 0; i < old.values().size(); ++i) reset.set(i, fresh.values()[i]);
  for (std::size_t i = 0; i < old.values().size(); ++i) {
    const ParameterKind kind = old.parameters()[i].kind;
    const bool is_code = kind == ParameterKind::code || kind == ParameterKind::code_file;
    if (std::holds_alternative<Name>(old.values()[i]) || old.parameters()[i].name == "mask" ||
        is_code)
      reset.set(i, old.values()[i]);
  }
  return chain;
}

Chain with_value(const Chain& chain, int step, std::size_t parameter, Value value) {
  Chain changed = chain;
  const Value& old = chain.at(step).values().at(parameter);
  if (chain[step].parameters()[parameter].kind == ParameterKind::new_name && value != old) {
    const auto* name = std::get_if<Name>(&value);
    if (name == nullptr) check_unused(chain, step);
    if (name != nullptr && std::ranges::count(names_before(chain, chain.size()), name->text) > 0)
      throw Error(concat("the name @", name->text, " is taken"));
    for (std::size_t user = step + 1; user < chain.size(); ++user) {
      for (const std::size_t use : uses_of(old, chain[user])) changed[user].set(use, value);
    }
  }
  changed[step].set(parameter, std::move(value));
  return changed;
}

Chain named_apart(const Chain& other, Chain chain) {
  Chain both = other;
  both.insert(both.end(), chain.begin(), chain.end());
  for (const std::string& old : names_before(other, other.size())) {
    if (old != source_name)
      rename(std::span(both).subspan(other.size()), old, unused_name(both, old));
  }
  chain.assign(both.begin() + std::ssize(other), both.end());
  return chain;
}

Chain followed_by(Chain first, Chain second) {
  if (developing_step(second) != nullptr && !second.front().has("as")) {
    if (developing_step(first) == nullptr) first.insert(first.begin(), second.front());
    second.front().set("as", first.front().value("as"));
    first.front() = second.front();
    second.erase(second.begin());
  }
  const auto start = std::ssize(first);
  std::ranges::copy(named_apart(first, second), std::back_inserter(first));
  const Name result = unused_name(first, source_name);
  if (start > 0 && rename(std::span(first).subspan(start), source_name, result))
    first.insert(first.begin() + start, showing(Unset{}))->set("as", result);
  return first;
}

Chain with_step_inserted(Chain chain, std::size_t place, Step step) {
  if (!step.operation().makes_mask()) {
    const Name result = unused_name(chain, "base");
    if (redirect(chain, place, result)) step.set("as", result);
  }
  chain.insert(chain.begin() + static_cast<std::ptrdiff_t>(place), std::move(step));
  return chain;
}

Chain up_to_step(const Chain& chain, int step) {
  Chain part(chain.begin(), chain.begin() + step + 1);
  if (chain[step].operation().makes_mask() && chain[step].has("as"))
    part.push_back(showing(chain[step].value("as")));
  return part;
}

Chain before_step(const Chain& chain, int step) {
  Chain part(chain.begin(), chain.begin() + step);
  if (chain.at(step).has("from")) part.push_back(showing(chain[step].value("from")));
  return part;
}

Chain with_steps(Chain chain, const Chain& steps) {
  chain.assign(steps.begin(), steps.end());
  return chain;
}

Step in_place_of(const Step& old, Step fresh) {
  fresh.comments_above = old.comments_above;
  fresh.comment = old.comment;
  return fresh;
}

}  // namespace warplight
