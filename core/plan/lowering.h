#pragma once

#include "core/plan/instruction.h"
#include "core/plan/stage.h"

namespace warplight {

/// Collects the stages of a step. An operation's `lower` asks it for the input and adds to it.
class Lowering {
 public:
  explicit Lowering(const Shape& input) : shape_(input) {}

  /// Of the image that the next stage will meet.
  [[nodiscard]] Size size() const { return shape_.size; }
  [[nodiscard]] Format format() const { return shape_.format; }

  template <class Work>
  void add(const Work& work) {
    add(work, shape_);
  }
  template <class Work>
  void add(const Work& work, Format output) {
    add(work, Shape{shape_.size, output});
  }
  template <class Work>
  void add(const Work& work, Shape output) {
    if constexpr (PerSample<Work> || PerPixel<Work>) {
      stages_.push_back({computation_of(PixelOp(work)), shape_, output});
    } else {
      stages_.push_back({computation_of(Filter(work)), shape_, output});
    }
    stages_.back().constants = std::exchange(constants_, {});
    stages_.back().operand = std::exchange(operand_, {});
    shape_ = output;
  }

  /// Gives the next stage numbers that are too many for its own fields, and returns the host's
  /// copy.
  const float* with_constants(std::vector<float> constants);
  /// Gives the next stage a file, as it is once `prepare(Lowering&)` has added its stages.
  template <class Prepare>
  void with_operand(const File& file, Prepare prepare) {
    Lowering preparation(file.content->image.shape());
    prepare(preparation);
    set_operand(file, std::move(preparation));
  }

  /// Converts to gray first, for an operation that needs it.
  void need_gray();
  /// Promotes gray first, for an operation that can make colour of it.
  void need_colour();
  /// Says that the image is data from here on, such as a mask, and stands for no colours.
  void make_data();

  /// Brings the image into another colour space, which is no table, and to `depth`, rounding once.
  void convert(const ColourSpace* space, Depth depth);
  /// Leaves a space that is a table for the nearest that can be converted both ways, at `depth`.
  void leave_table(Depth depth);
  /// Multiplies linear light by `gains`, which are on sRGB's primaries.
  void scale_light(const Matrix3& gains);
  /// Lowers a step on sRGB samples. Those of another space get there as unclipped floats, and come
  /// back to their own space and depth, so no colour is lost on the way.
  void lower_in_srgb(const Step& step);
  /// Whether the next stage lies between those two conversions, and so needs `portable_power`.
  [[nodiscard]] bool is_converted() const { return converted_; }

  [[nodiscard]] std::vector<Stage> stages() && { return std::move(stages_); }

 private:
  void set_operand(const File& file, Lowering preparation);

  Shape shape_;
  std::vector<Stage> stages_;
  Constants constants_;
  std::shared_ptr<const Operand> operand_;
  bool converted_ = false;
};

}  // namespace warplight
