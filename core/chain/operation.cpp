#include "core/chain/operation.h"

#include "core/error.h"
#include "core/plan/lowering.h"
#include "core/text.h"

namespace warplight {
namespace {

template <class Op>
Operation declared() {
  Operation operation = Op::declare();
  operation.lower = [](const Step& step, Lowering& stages) { Op::lower(step, stages); };
  operation.all_parameters = operation.parameters;
  std::ranges::copy(common_parameters(), std::back_inserter(operation.all_parameters));
  return operation;
}

template <class... Ops>
std::vector<Operation> declared(TypeList<Ops...> /*list*/) {
  return {declared<Ops>()...};
}

}  // namespace

std::optional<std::size_t> Operation::find_parameter(std::string_view wanted) const {
  const auto found = std::ranges::find(all_parameters, wanted, &Parameter::name);
  if (found == all_parameters.end()) return std::nullopt;
  return found - all_parameters.begin();
}

const std::vector<Parameter>& common_parameters() {
  static const std::vector<Parameter> all = {
      {.name = "from",
       .help = "The picture to work on, in place of the last step's",
       .kind = ParameterKind::result},
      {.name = "mask",
       .help = "The step acts where this is white, and not where it is black",
       .kind = ParameterKind::image},
      {.name = "mix", .help = "The step's strength", .range = {0, 1}, .unset_means = 1},
      {.name = "as",
       .help = "What later steps call this one's result",
       .kind = ParameterKind::new_name}};
  return all;
}

const std::vector<Operation>& operations() {
  static const std::vector<Operation> all = declared(OperationList{});
  return all;
}

const Operation& operation_named(std::string_view name) {
  const std::string wanted = lower_case(name);
  std::vector<std::string_view> names;
  for (const Operation& operation : operations()) {
    if (operation.name == wanted) return operation;
    names.push_back(operation.name);
  }
  throw Error(concat("unknown operation ", cite(name), "; the nearest is \"",
                     nearest(wanted, names), "\""));
}

}  // namespace warplight
