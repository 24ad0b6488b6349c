#include "core/chain/links.h"

#include <algorithm>
#include <set>

namespace warplight {
namespace {

/// The number, from 1, of the first step that gives the name, or 0.
std::size_t maker_of(const Chain& chain, const std::string& name) {
  const auto gives_it = [&](const Step& step) { return step.text("as") == name; };
  const auto maker = std::ranges::find_if(chain, gives_it);
  return maker == chain.end() ? 0 : maker - chain.begin() + 1;
}

bool is_read(const Step& step, const Parameter& parameter) {
  return parameter.name == "from" ||
         (makes_an_image(step) && parameter.kind != ParameterKind::new_name);
}

[[noreturn]] void refuse_unknown(const Chain& chain, std::size_t index, const std::string& name) {
  const std::size_t maker = maker_of(chain, name);
  if (maker == index + 1) throw Error(concat("@", name, " is this step's own result"));
  if (maker > 0) {
    throw Error(concat("@", name, " is used before step ", maker,
                       " makes it; a step can use only what earlier steps have named"));
  }
  const std::vector<std::string> known = names_before(chain, index);
  throw Error(concat("no step is named @", name, "; the nearest name is @",
                     nearest(name, {known.begin(), known.end()})));
}

}  // namespace

Links::Links(const Chain& chain) {
  std::map<std::string, int> makers = {{std::string(source_name), source}};
  int next_given = first_given;
  for (const auto& [name, content] : chain.given) makers.emplace(name, next_given--);
  // A chain may give one of its own steps that name.
  if (const std::string previous(previous_name); maker_of(chain, previous) == 0)
    makers.emplace(previous, source);
  const auto link = [&](std::size_t index) {
    const Step& step = chain[index];
    Reads& reads = steps.emplace_back(Reads{result});
    for (std::size_t i = 0; i < step.values().size(); ++i) {
      const Parameter& parameter = step.parameters()[i];
      const auto* name = std::get_if<Name>(&step.values()[i]);
      if (name == nullptr || !is_read(step, parameter)) continue;
      if (!makers.contains(name->text)) refuse_unknown(chain, index, name->text);
      (parameter.name == "from" ? reads.picture : reads.named[parameter.name]) =
          makers.at(name->text);
    }
    const int own = makes_an_image(step) ? static_cast<int>(index) : reads.picture;
    if (!step.operation().makes_mask()) result = own;
    if (step.enabled && step.operation().measures()) measuring.push_back(own);
    // Later steps know only the picture that a camera RAW has become.
    if (index == 0 && step.operation().develops()) {
      for (auto& [name, maker] : makers) maker = maker == source ? own : maker;
    }
    if (!step.has("as")) {
      if (!step.enabled || !step.operation().makes_mask()) return;
      throw Error("nothing can use this mask; give it as=NAME, and a later step mask=@NAME");
    }
    const std::string name = step.text("as");
    if (name == source_name) throw Error("@source is the image itself; choose another name");
    if (!makers.emplace(name, own).second)
      throw Error(concat("step ", maker_of(chain, name), " is already named @", name,
                         "; choose another name"));
  };
  for (std::size_t index = 0; index < chain.size(); ++index)
    blaming_step(chain, index, [&] { link(index); });
}

std::vector<int> Links::used() const {
  std::set<int> needed = {result};
  needed.insert(measuring.begin(), measuring.end());
  for (int step = *needed.rbegin(); step > source; --step) {
    if (!needed.contains(step)) continue;
    needed.insert(steps[step].picture);
    for (const auto& [parameter, maker] : steps[step].named) needed.insert(maker);
  }
  return {needed.upper_bound(source), needed.end()};
}

std::vector<int> Links::main_line() const {
  std::vector<int> line;
  for (int step = result; step > source; step = steps[step].picture) line.push_back(step);
  std::ranges::reverse(line);
  return line;
}

std::vector<std::string> names_before(const Chain& chain, std::size_t index) {
  std::vector<std::string> names = {std::string(source_name)};
  for (std::size_t i = 0; i < index; ++i) {
    if (chain[i].has("as")) names.push_back(chain[i].text("as"));
  }
  return names;
}

Name unused_name(const Chain& chain, std::string_view word) {
  const std::vector<std::string> names = names_before(chain, chain.size());
  int number = 1;
  while (std::ranges::count(names, concat(word, number)) > 0) ++number;
  return {concat(word, number)};
}

std::set<std::string> names_to_give(const Chain& chain) {
  std::set<std::string> names;
  for (const Step& step : chain) {
    for (std::size_t i = 0; i < step.values().size(); ++i) {
      const auto* name = std::get_if<Name>(&step.values()[i]);
      if (name != nullptr && is_read(step, step.parameters()[i])) names.insert(name->text);
    }
  }
  for (const std::string& made : names_before(chain, chain.size())) names.erase(made);
  return names;
}

Chain with_previous(Chain chain, const Image& previous) {
  if (reads_previous(chain) && !previous.shape().format.is_raw())
    chain.given.emplace(previous_name, std::make_shared<const FileContent>(FileContent{previous}));
  return chain;
}

std::vector<std::string> unused_notices(const Chain& chain) {
  const std::vector<int> used = Links(chain).used();
  std::vector<std::string> notices;
  for (int index = 0; index < std::ssize(chain); ++index) {
    const Step& step = chain[index];
    if (!step.enabled || std::ranges::binary_search(used, index)) continue;
    notices.push_back(
        concat("step ", index + 1, " (", step.operation().name, ") is not used, so it did not run",
               step.operation().makes_mask() ? concat("; give a later step mask=@", step.text("as"))
                                             : ""));
  }
  return notices;
}

}  // namespace warplight
