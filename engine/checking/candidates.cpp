#include "engine/checking/candidates.h"

#include <utility>

#include "engine/code/kernel_source.h"

namespace warplight {
namespace {

std::vector<std::string> usual_values(const std::string& name, const Step& step) {
  const CodeSource source = read_source(step);
  if (name == "entry") return entries_in(source);
  if (name != "block")
    throw Error(concat("cannot sweep ", cite(name),
                       "; give entry, block, or a macro with its values, as in TILE=8,16,32"));
  if (!KernelSource(source, step).compile(usual_capability()).binary->uses_block_rows)
    return {"32", "64", "128", "256", "512", "1024"};
  return {"8x8", "16x8", "16x16", "32x4", "32x8", "32x16", "32x32", "64x4", "128x2", "256x1"};
}

Step with_setting(Step step, const std::string& name, const std::string& value) {
  if (name == "entry" || name == "block") {
    step.set(name, value);
    return step;
  }
  const Defines defines = parse_defines(concat(step.text("define"), ' ', name, '=', value));
  std::vector<std::string> assignments;
  for (const auto& [macro, its_value] : defines)
    assignments.push_back(concat(macro, '=', its_value));
  step.set("define", join(assignments, " "));
  return step;
}

}  // namespace

std::vector<Variant> variants_of(const Step& step, const std::vector<std::string>& sweeps) {
  constexpr std::size_t most_variants = 256;
  if (!sweeps.empty() && step.operation().name != "kernel")
    throw Error("only a kernel step has entries, blocks and macros to sweep");
  std::vector<Variant> variants = {{"", step}};
  for (const std::string& sweep : sweeps) {
    const std::size_t sign = sweep.find('=');
    const std::string name(trimmed(sweep.substr(0, sign)));
    const Tokens tokens =
        tokens_of(sign == std::string::npos ? "" : std::string_view(sweep).substr(sign + 1));
    std::vector<std::string> given;
    for (const TokenSpan part : comma_parts(tokens, true)) given.emplace_back(text_of(part));
    for (const Variant& earlier : std::exchange(variants, {})) {
      for (const std::string& value : given.empty() ? usual_values(name, earlier.step) : given) {
        const std::string own = name == "entry" ? value : concat(name, '=', value);
        variants.push_back({std::string(trimmed(concat(earlier.label, ' ', own))),
                            with_setting(earlier.step, name, value)});
      }
    }
    if (variants.size() > most_variants)
      throw Error(concat("the sweeps have ", variants.size(), " combinations; the limit is ",
                         most_variants));
  }
  if (variants.empty()) throw Error(concat(step.text("file"), " has no __global__ function"));
  return variants;
}

}  // namespace warplight
