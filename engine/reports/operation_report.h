#pragma once

#include <span>
#include <string>

#include "core/chain/operation.h"

// The operation list, written out for people and for programs.
namespace warplight {

/// A line for each operation, by group.
std::string operations_summary();
/// One operation in full.
std::string operation_page(const Operation& operation);
/// docs/operations.md.
std::string operations_markdown();
std::string operations_json(std::span<const Operation> chosen);

}  // namespace warplight
