#pragma once

#include "engine/code/compilers.h"
#include "engine/code/expression.h"
#include "engine/code/source.h"

namespace warplight {

struct KernelParameter {
  std::string name;  ///< It may be empty.
  std::string type;  ///< As the compiler spells it.
  bool is_pointer = false;
  bool is_const = false;               ///< What it points to is.
  std::optional<ElementType> element;  ///< Its own type, or the one that it points to.
};

struct CompiledKernel {
  std::shared_ptr<const KernelBinary> binary;
  std::vector<KernelParameter> parameters;
};

/// The `__global__` functions of a file, in their order.
std::vector<std::string> entries_in(const CodeSource& source);

using Defines = std::map<std::string, std::string>;

/// From text such as "TILE=16 RADIUS=6". A value is one number or one name, so it adds no code.
Defines parse_defines(std::string_view text);

/// The first card's, or without one the oldest that Warplight runs on.
int usual_capability();

/// A `kernel` step's file, with its entry chosen and its macros set.
class KernelSource {
 public:
  KernelSource(const CodeSource& source, const Step& step);

  [[nodiscard]] const std::string& entry() const { return text_.entry; }
  [[nodiscard]] DeviceSource::Compiler compiler() const { return text_.compiler; }
  /// The macros and the constants that stand for numbers.
  [[nodiscard]] const Variables& constants() const { return constants_; }
  [[nodiscard]] CompiledKernel compile(int capability) const;

 private:
  [[nodiscard]] DeviceCode device_code(int capability) const;

  DeviceSource text_;
  std::vector<std::string> parameter_names_;
  Variables constants_;
};

}  // namespace warplight
