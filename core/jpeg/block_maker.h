#pragma once

#include "core/image/rows.h"
#include "core/jpeg/cosine_transform.h"

namespace warplight::jpeg {

/// Makes an image's quantised blocks, with libjpeg's colours, padding and rounding.
class BlockMaker {
 public:
  /// It takes the sampling and the steps of `kind`. The image is gray, or padded to four channels.
  BlockMaker(const Frame& kind, const Rows& image) : frame_(kind), image_(image) {
    frame_.size = image.shape.size;
    for (int c = 0; c < frame_.components; ++c) {
      for (int i = 0; i < block_samples; ++i)
        reciprocals_.at(c).at(i) = ~0U / (forward_gain * frame_.steps.at(c).at(i)) + 1;
    }
  }

  [[nodiscard]] WL_HD const Frame& frame() const { return frame_; }

  template <class Sample>
  [[nodiscard]] WL_HD Block make(int mcu, int slot) const {
    constexpr auto order = zigzag_order();
    const int component = frame_.component_of(slot);
    // A luma block that only fills its MCU repeats the last real block's DC, and has no AC.
    const int own_slot = slot;
    Frame::Corner corner = frame_.corner_of(mcu, slot);
    while (corner.x >= frame_.size.width || corner.y >= frame_.size.height)
      corner = frame_.corner_of(mcu, --slot);
    Square square = component > 0 && frame_.across > 1 ? halved<Sample>(component, corner)
                                                       : whole<Sample>(component, corner);
    forward_transform(square);
    Block block{};
    WL_UNROLL
    for (int i = 0; i < block_samples; ++i) {
      const int value = i > 0 && slot != own_slot ? 0 : square[order[i]];
      const std::uint32_t raised = std::abs(value) + forward_gain / 2 * frame_.steps[component][i];
      const auto size = static_cast<int>(std::uint64_t{raised} * reciprocals_[component][i] >> 32);
      block.at[i] = static_cast<std::int16_t>(value < 0 ? -size : size);
    }
    return block;
  }

 private:
  /// JFIF's, in units of 2^-16, and the offset that centres and rounds the sum.
  struct Weights {
    int r;
    int g;
    int b;
    int offset;
  };
  static WL_HD Weights weights_of(int component) {
    if (component == 0) return {19595, 38470, 7471, 32768 - (mid_gray << 16)};
    return component == 1 ? Weights{-11059, -21709, 32768, 32767}
                          : Weights{32768, -27439, -5329, 32767};
  }

  template <class Sample>
  static WL_HD int byte_of(Sample sample) {
    if constexpr (std::is_same_v<Sample, float>) {
      return static_cast<int>(round_sample(sample * 255, 255));
    } else {
      return sizeof(Sample) == 1 ? sample : (sample + 128) / 257;
    }
  }

  /// Centred on 0. The image's last row and column are repeated past its edges.
  template <class Sample>
  [[nodiscard]] WL_HD int sample(Weights weights, int x, int y) const {
    struct alignas(4 * sizeof(Sample)) Padded {
      std::array<Sample, 4> at;
    };
    const std::byte* row = image_.data + std::min(y, frame_.size.height - 1) * image_.pitch;
    x = std::min(x, frame_.size.width - 1);
    if (frame_.components == 1) return byte_of(reinterpret_cast<const Sample*>(row)[x]) - mid_gray;
    const Padded pixel = reinterpret_cast<const Padded*>(row)[x];
    return (weights.r * byte_of(pixel.at[0]) + weights.g * byte_of(pixel.at[1]) +
            weights.b * byte_of(pixel.at[2]) + weights.offset) >>
           16;
  }

  template <class Sample>
  [[nodiscard]] WL_HD Square whole(int component, Frame::Corner corner) const {
    const Weights weights = weights_of(component);
    Square square{};
    WL_UNROLL
    for (int i = 0; i < block_samples; ++i)
      square[i] = sample<Sample>(weights, corner.x + i % block_side, corner.y + i / block_side);
    return square;
  }

  /// Means of four, rounded down and up by turns.
  template <class Sample>
  [[nodiscard]] WL_HD Square halved(int component, Frame::Corner corner) const {
    const Weights weights = weights_of(component);
    Square square{};
    WL_UNROLL
    for (int i = 0; i < block_samples; ++i) {
      const int x = 2 * (corner.x + i % block_side);
      const int y = 2 * std::min(corner.y + i / block_side, (frame_.size.height - 1) / 2);
      square[i] =
          (sample<Sample>(weights, x, y) + sample<Sample>(weights, x + 1, y) +
           sample<Sample>(weights, x, y + 1) + sample<Sample>(weights, x + 1, y + 1) + 1 + i % 2) >>
          2;
    }
    return square;
  }

  Frame frame_;
  Rows image_;
  /// 2^32 over each divisor, rounded up, which divides any coefficient exactly.
  std::array<std::array<std::uint32_t, block_samples>, most_components> reciprocals_ = {};
};

}  // namespace warplight::jpeg
