#include "kernels/display/device_picture.h"

#include <cstring>

#include "core/image/mip_levels.h"
#include "kernels/display/levels.h"

namespace warplight {
namespace {

using Array = std::unique_ptr<cudaArray, Destroyer<cudaFreeArray>>;

Array make_array(Size size, Format format) {
  const int bits = 8 * sample_bytes(format.depth);
  const int others = format.padded_channels() == 1 ? 0 : bits;
  const cudaChannelFormatDesc texel{
      bits, others, others, others,
      format.depth == Depth::f32 ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
  cudaArray_t array = nullptr;
  check(cudaMallocArray(&array, &texel, size.width, size.height, cudaArraySurfaceLoadStore),
        "making room for the picture");
  return Array(array);
}

Image without_padding(const Image& padded, Format format) {
  const Image packed({padded.shape().size, format});
  with_sample_type(format.depth, [&]<class Sample>() {
    const auto* from = padded.rows().at<const Sample>(0, 0);
    auto* to = packed.rows().at<Sample>(0, 0);
    for (std::int64_t i = 0, count = packed.shape().size.area(); i < count; ++i)
      std::memcpy(to + 3 * i, from + 4 * i, 3 * sizeof(Sample));
  });
  return packed;
}

class PictureInArrays final : public DevicePicture {
 public:
  explicit PictureInArrays(const Shape& shape) : format_(shape.format), writer_(shape) {
    check(cudaGetDevice(&device_), "asking about the GPU");
    for (int level = 0; level < mip_levels(shape.size); ++level)
      levels_.push_back(make_array(mip_size(shape.size, level), format_));
  }

  ToneCounts write(Backend& backend, const std::function<void(std::uint64_t)>& start) override {
    return writer_.write(
        dynamic_cast<CudaBackend&>(backend), [&](int level) { return levels_.at(level).get(); },
        start);
  }

  [[nodiscard]] Image fetch(int level, Rect part) const override {
    Format stored = format_;
    stored.alpha = format_.padded_channels() == 4;
    const Image padded({part.size(), stored});
    const Rows& rows = padded.rows();
    set_device(device_, "choosing the GPU");
    check(cudaMemcpy2DFromArrayAsync(rows.data, rows.pitch, levels_.at(level).get(),
                                     static_cast<std::size_t>(part.x) * rows.pixel_bytes(), part.y,
                                     rows.row_bytes(), part.height, cudaMemcpyDeviceToHost,
                                     stream_.get()),
          "fetching the picture");
    check(cudaStreamSynchronize(stream_.get()), "fetching the picture");
    return stored == format_ ? padded : without_padding(padded, format_);
  }

 private:
  int device_ = 0;
  Format format_;
  LevelWriter writer_;
  std::vector<Array> levels_;
  Stream stream_ = make_stream();
};

}  // namespace

std::unique_ptr<DevicePicture> make_device_picture(const Shape& shape) {
  return std::make_unique<PictureInArrays>(shape);
}

}  // namespace warplight
