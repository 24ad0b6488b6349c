#pragma once

#include "core/plan/plan.h"
#include "engine/code/kernel_source.h"

namespace warplight {

/// Adds the stages that give an image those channels and that depth.
void conform(Lowering& stages, Format format);

/// How a `kernel` step is launched on a picture of one format, at any size. It settles what the
/// step leaves to be guessed.
class KernelSetup {
 public:
  KernelSetup(Step step, CompiledKernel kernel, Variables constants, Format picture);

  [[nodiscard]] const Step& step() const { return step_; }
  [[nodiscard]] bool has_like() const { return like_.has_value(); }
  /// Those steps, as a sentence names them.
  [[nodiscard]] std::string like_name() const {
    return like_->empty() ? "its input" : cite(step_.text("like"));
  }
  /// Whether nothing but the picture says what its channels are.
  [[nodiscard]] bool assumes_layout() const { return assumes_layout_; }
  /// What the picture is converted to first.
  [[nodiscard]] Format input_format() const { return input_format_; }
  [[nodiscard]] Shape output_shape(Size input) const;
  /// The nearest size that it can take, and no smaller.
  [[nodiscard]] Size fitting_size(Size size) const;

  /// The steps that it is like, from its input to an image of its output's shape.
  [[nodiscard]] Plan like_plan(Size input) const;
  [[nodiscard]] KernelCall call(Size input) const;
  /// What it is given, as the step's own values would state it.
  [[nodiscard]] std::string text() const;

 private:
  struct Side {
    int channels = 0;
    BufferLayout::Order order = BufferLayout::Order::rgb;
    Depth depth = Depth::u8;
    int element_bytes = 1;  ///< Of what its pointer points to.
  };

  [[nodiscard]] const KernelParameter* pointer_to(std::string_view image) const;
  /// What the step states, or else what the pointer's type says, or else `usual`.
  [[nodiscard]] Side side_of(std::string_view prefix, const KernelParameter* pointer,
                             Side usual) const;
  [[nodiscard]] Format output_format(Format like) const;
  [[nodiscard]] BufferLayout layout_of(const Side& side, Size size) const;
  [[nodiscard]] Extent extent_of(std::string_view parameter, const Variables& variables) const;
  [[nodiscard]] Extent block() const;

  Step step_;
  CompiledKernel kernel_;
  Variables constants_;
  std::optional<Chain> like_;
  std::vector<std::string> arguments_;
  Side input_;
  Side output_;
  Format input_format_;
  bool assumes_layout_ = false;
};

}  // namespace warplight
