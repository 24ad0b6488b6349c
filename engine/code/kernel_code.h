#pragma once

#include "core/code/user_code.h"
#include "core/memo.h"
#include "engine/code/kernel_check.h"

namespace warplight {

/// The code of a `kernel` step, for one entry and one set of macros. It is compiled at once, for
/// the first card or else for the oldest, because its signature says what it can be given.
class KernelCode final : public UserCode, public std::enable_shared_from_this<KernelCode> {
 public:
  KernelCode(const CodeSource& source, const Step& step, std::shared_ptr<Sandbox> sandbox);

  [[nodiscard]] const std::string& digest() const override { return digest_; }
  void lower(const Step& step, Lowering& stages) const override;

  [[nodiscard]] const std::string& entry() const { return source_.entry(); }
  [[nodiscard]] KernelSetup setup(const Step& step, Format picture, int capability) const;
  [[nodiscard]] Observe observer(const Step& step, int device, const std::stop_token& stop) const;
  /// An Error unless the kernel is fit to run in this process. A pass is remembered between runs.
  void admit(const KernelSetup& setup, Size size, int device, const std::stop_token& stop) const;
  /// It has passed `check_fully`, so `admit` need not check it again.
  void note_passed(const KernelSetup& setup, Size size) const;

 private:
  [[nodiscard]] CompiledKernel compiled(int capability) const;

  std::string digest_;
  KernelSource source_;
  std::shared_ptr<Sandbox> sandbox_;
  int usual_capability_;
  mutable Memo<CompiledKernel> compiled_;
  mutable Memo<std::string> admitted_;
};

/// A `kernel` step with its values, on one picture.
class KernelRoutine final : public UserRoutine {
 public:
  KernelRoutine(std::shared_ptr<const KernelCode> code, Step step, const Shape& picture)
      : code_(std::move(code)), step_(std::move(step)), picture_(picture) {}

  [[nodiscard]] const KernelCode& code() const { return *code_; }
  /// For that card, or for the one that the code was first compiled for.
  [[nodiscard]] KernelSetup setup(int capability = 0) const {
    return code_->setup(step_, picture_.format, capability);
  }

  void run_on_host(const PassJob& job, BackendKind backend) const override;
  [[nodiscard]] KernelCall call_for(const PassJob& job, Gpu gpu) const override;

 private:
  std::shared_ptr<const KernelCode> code_;
  Step step_;
  Shape picture_;
};

}  // namespace warplight
