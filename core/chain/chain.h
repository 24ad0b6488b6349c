#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/chain/operation.h"
#include "core/error.h"
#include "core/text.h"

namespace warplight {

class UserCode;
struct LensProfile;

/// An operation with a value for each of its parameters.
class Step {
 public:
  /// With every parameter at its default.
  explicit Step(const Operation& operation);

  [[nodiscard]] const Operation& operation() const { return *operation_; }
  /// The operation's own, and then those of every step.
  [[nodiscard]] const std::vector<Parameter>& parameters() const {
    return operation_->all_parameters;
  }
  /// In the order of `parameters`.
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }
  /// Also unsets whatever cannot stand beside the new value.
  void set(std::size_t parameter, Value value);
  void set(std::string_view name, Value value);
  /// The parameter, already set, that `parameter` cannot be set together with.
  [[nodiscard]] std::optional<std::size_t> conflicting_parameter(std::size_t parameter) const;

  [[nodiscard]] const Value& value(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name) const;
  [[nodiscard]] float real(std::string_view name) const;
  [[nodiscard]] int integer(std::string_view name) const;
  [[nodiscard]] bool toggle(std::string_view name) const;
  [[nodiscard]] const Grid& grid(std::string_view name) const;
  /// As a user types it, without quotes.
  [[nodiscard]] std::string text(std::string_view name) const;
  /// Whether it has a `from`, a `mask`, a `mix` or an `as`.
  [[nodiscard]] bool has_common_values() const;
  /// An Error if the file is unset or not loaded.
  [[nodiscard]] const File& file(std::string_view name) const;
  /// `Enum` lists its values in the order of the parameter's choices.
  template <class Enum>
  [[nodiscard]] Enum choice(std::string_view name) const {
    return static_cast<Enum>(std::get<Choice>(value(name)).index);
  }

  bool operator==(const Step&) const = default;

  bool enabled = true;
  /// Its comments as they were typed, each from its `#`: whole lines before it, and the end of its
  /// own.
  std::vector<std::string> comments_above;
  std::string comment;
  /// What it runs, if that is the user's own. Null until the engine has found it trusted, and has
  /// loaded it.
  std::shared_ptr<const UserCode> code;
  /// What `develop` and `lens` know of the photograph. Null until the chain has been fitted to one.
  std::shared_ptr<const Sensor> sensor;
  std::shared_ptr<const LensProfile> lens;

 private:
  const Operation* operation_;
  std::vector<Value> values_;
};

/// The steps, and the comments that belong to none of them and so outlast any edit.
struct Chain : std::vector<Step> {
  using std::vector<Step>::vector;

  bool operator==(const Chain&) const = default;

  std::vector<std::string> opening_comments;
  std::vector<std::string> closing_comments;
  /// Images that whoever runs it gives by name, and that steps read as `@NAME`. They are no part of
  /// its text. To plan it, their shapes are enough.
  std::map<std::string, std::shared_ptr<const FileContent>> given;
};

/// How far `cuda` may lie from `reference` after this step.
Tolerance gpu_tolerance_of(const Step& step);
/// The same for `cpu`.
Tolerance cpu_tolerance_of(const Step& step);

/// The same Error, as one of the step at `index`.
inline Error in_step(const Error& error, int index, std::string_view operation) {
  return {concat("step ", index + 1, " (", operation, "): ", error.what()), index, error.blame()};
}

/// Runs `work`, and turns an Error from it into one that names step `index` of the chain.
template <class Work>
void blaming_step(const Chain& chain, std::size_t index, Work&& work) {
  try {
    work();
  } catch (const Error& error) {
    throw in_step(error, static_cast<int>(index), chain[index].operation().name);
  }
}

/// Calls `change(parameter, file)` on every file that a step names.
template <class Change>
void change_files(Step& step, Change&& change) {
  for (std::size_t i = 0; i < step.values().size(); ++i) {
    if (const auto* named = std::get_if<File>(&step.values()[i])) {
      File file = *named;
      change(step.parameters()[i], file);
      step.set(i, std::move(file));
    }
  }
}

}  // namespace warplight
