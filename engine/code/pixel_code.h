#pragma once

#include "core/code/user_code.h"
#include "core/memo.h"
#include "engine/code/sandbox.h"
#include "engine/code/sliders.h"
#include "sandbox/host_function.h"

namespace warplight {

/// The code of a `code` step. It is compiled for the host at once, and for a GPU when one runs it.
class PixelCode final : public UserCode, public std::enable_shared_from_this<PixelCode> {
 public:
  PixelCode(const CodeSource& source, std::shared_ptr<Sandbox> sandbox);

  [[nodiscard]] const std::string& digest() const override { return digest_; }
  [[nodiscard]] const std::vector<Slider>& sliders() const { return sliders_; }
  /// It first tries the step's values in the sandbox, on the CPU, whichever backend is to run them.
  void lower(const Step& step, Lowering& stages) const override;

  /// Only once a step has been lowered, since loading it runs some of it.
  [[nodiscard]] std::shared_ptr<const HostFunction> on_host() const;
  /// `variant` defines what resources/code/on_device.cuh needs to know of the images.
  [[nodiscard]] std::shared_ptr<const KernelBinary> on_device(const std::string& variant,
                                                              int capability) const;

 private:
  void try_out(const PixelSetting& setting, double seconds) const;

  std::string digest_;
  std::vector<Slider> sliders_;
  bool reads_other_;
  std::string function_;  ///< With all that must come before it.
  std::string library_;
  std::shared_ptr<Sandbox> sandbox_;
  mutable Memo<int> reaches_;
  mutable Memo<std::shared_ptr<const HostFunction>> loaded_;
  mutable Memo<std::shared_ptr<const KernelBinary>> binaries_;
};

/// An Error if the code has asked for a neighbour past its radius.
void check_reach(int reach, int radius);

}  // namespace warplight
