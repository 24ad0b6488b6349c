#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/error.h"
#include "core/plan/backend.h"

namespace warplight {

struct Plan;

/// What `--backend` asked for. Nothing means `auto`.
using BackendChoice = std::optional<BackendKind>;

inline bool allows_gpu(BackendChoice choice) { return !choice || choice == BackendKind::cuda; }

/// Whether that choice allows `cuda`, and it can run.
bool gets_gpu(BackendChoice choice);

/// For wherever a `kernel` step's result or time came from the CPU.
constexpr std::string_view stand_in_notice =
    "on the CPU your kernel did not run, and the steps that its like= names ran in its place";
/// Whether the plan has a `kernel` step that this backend cannot run as it is written.
bool has_stand_in(const Plan& plan, BackendKind backend);

/// Nothing for any other word, such as `auto`.
BackendChoice find_backend(std::string_view name);

/// An Error with Fault::backend if it cannot run here.
std::unique_ptr<Backend> make_backend(BackendKind kind, int device = 0);

template <class Opened>
struct Chosen {
  Opened opened;
  /// Why `auto` did not get `cuda`, for the user to see. Empty if it did, or if it was not `auto`.
  std::string fallback_reason = {};
};

/// Gives `open(kind)` for the chosen backend. `auto` is `cuda` where that opens, and `cpu`
/// otherwise. A named backend never falls back.
template <class Open>
Chosen<std::invoke_result_t<Open, BackendKind>> open_chosen(BackendChoice choice, Open open) {
  try {
    return {open(choice.value_or(BackendKind::cuda))};
  } catch (const Error& error) {
    if (choice) throw;
    return {open(BackendKind::cpu), error.what()};
  }
}

}  // namespace warplight
