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
  return operation;
}

template <class... Ops>
std::vector<Operation> declared(TypeList<Ops...> /*list*/) {
  return {declared<Ops>()...};
}

}  // namespace

std::optional<std::size_t> Operation::find_parameter(std::string_view wanted) const {
  const auto found = std::ranges::find(parameters, wanted, &Parameter::name);
  if (found == parameters.end()) return std::nullopt;
  return found - parameters.begin();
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
