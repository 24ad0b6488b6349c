// nvJPEG's side of the benchmark. It needs only the toolkit:
//
//   nvcc -O2 tests/bench/nvjpeg_peer.cu -o nvjpeg_peer -lnvjpeg
//   nvjpeg_peer FILE QUALITY
//
// Times are by the host's clock, from bytes in host memory to RGB on the device, or back. Standard
// output gets a line for each way, which is followed by what that way made:
//
//   WAY MEDIAN_MS SPREAD_MS BYTES

#include <cuda_runtime.h>
#include <nvjpeg.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

namespace {

using Bytes = std::vector<unsigned char>;

void require(int status) {
  if (status != 0) throw std::runtime_error("status " + std::to_string(status));
}

/// `work` does `count` images, and `result` fetches the last.
template <class Work, class Result>
void report(const char* way, int count, Work work, Result result) {
  std::vector<double> times(10);
  for (double& ms : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    require(cudaDeviceSynchronize());
    ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
             .count() /
         count;
  }
  std::sort(times.begin() + 1, times.end());
  const Bytes bytes = result();
  std::cout << way << ' ' << times[5] << ' ' << times[7] - times[3] << ' ' << bytes.size() << '\n';
  std::cout.write(reinterpret_cast<const char*>(bytes.data()), bytes.size()).flush();
}

class Peer {
 public:
  explicit Peer(Bytes file) : file_(std::move(file)) {
    require(nvjpegCreateSimple(&handle_));
    int components = 0;
    nvjpegChromaSubsampling_t sampling{};
    require(nvjpegGetImageInfo(handle_, file_.data(), file_.size(), &components, &sampling, widths_,
                               heights_));
    for (nvjpegImage_t& image : images_) {
      image.pitch[0] = 3 * widths_[0];
      require(cudaMalloc(&image.channel[0], image.pitch[0] * heights_[0]));
    }
  }

  /// Its Huffman decoding is on the GPU.
  void decode_hybrid() {
    nvjpegJpegDecoder_t decoder = nullptr;
    nvjpegJpegState_t state = nullptr;
    nvjpegBufferPinned_t pinned = nullptr;
    nvjpegBufferDevice_t device = nullptr;
    nvjpegJpegStream_t stream = nullptr;
    nvjpegDecodeParams_t parameters = nullptr;
    require(nvjpegDecoderCreate(handle_, NVJPEG_BACKEND_GPU_HYBRID, &decoder));
    require(nvjpegDecoderStateCreate(handle_, decoder, &state));
    require(nvjpegBufferPinnedCreate(handle_, nullptr, &pinned));
    require(nvjpegBufferDeviceCreate(handle_, nullptr, &device));
    require(nvjpegStateAttachPinnedBuffer(state, pinned));
    require(nvjpegStateAttachDeviceBuffer(state, device));
    require(nvjpegJpegStreamCreate(handle_, &stream));
    require(nvjpegDecodeParamsCreate(handle_, &parameters));
    require(nvjpegDecodeParamsSetOutputFormat(parameters, NVJPEG_OUTPUT_RGBI));
    const auto decode = [&] {
      require(nvjpegJpegStreamParse(handle_, file_.data(), file_.size(), 0, 0, stream));
      require(nvjpegDecodeJpeg(handle_, decoder, state, stream, images_, parameters, nullptr));
    };
    report("hybrid", 1, decode, [&] { return pixels(); });
  }

  /// Only data-centre cards have it, and it is quickest on many images at once.
  void decode_in_hardware(const char* way, int count) {
    nvjpegHandle_t handle = nullptr;
    nvjpegJpegState_t state = nullptr;
    if (nvjpegCreateEx(NVJPEG_BACKEND_HARDWARE, nullptr, nullptr, 0, &handle) != 0) return;
    require(nvjpegJpegStateCreate(handle, &state));
    require(nvjpegDecodeBatchedInitialize(handle, state, count, 1, NVJPEG_OUTPUT_RGBI));
    const std::vector<const unsigned char*> files(count, file_.data());
    const std::vector<std::size_t> sizes(count, file_.size());
    const auto decode = [&] {
      require(nvjpegDecodeBatched(handle, state, files.data(), sizes.data(), images_, nullptr));
    };
    report(way, count, decode, [&] { return pixels(); });
  }

  /// With libvips's choice of sampling.
  void encode(int quality) {
    nvjpegEncoderState_t state = nullptr;
    nvjpegEncoderParams_t parameters = nullptr;
    require(nvjpegEncoderStateCreate(handle_, &state, nullptr));
    require(nvjpegEncoderParamsCreate(handle_, &parameters, nullptr));
    require(nvjpegEncoderParamsSetQuality(parameters, quality, nullptr));
    require(nvjpegEncoderParamsSetSamplingFactors(
        parameters, quality < 90 ? NVJPEG_CSS_420 : NVJPEG_CSS_444, nullptr));
    Bytes bytes;
    const auto encode = [&] {
      require(nvjpegEncodeImage(handle_, state, parameters, images_, NVJPEG_INPUT_RGBI, widths_[0],
                                heights_[0], nullptr));
      std::size_t size = 0;
      require(nvjpegEncodeRetrieveBitstream(handle_, state, nullptr, &size, nullptr));
      bytes.resize(size);
      require(nvjpegEncodeRetrieveBitstream(handle_, state, bytes.data(), &size, nullptr));
    };
    report("encoder", 1, encode, [&] { return bytes; });
  }

  static constexpr int batch = 14;

 private:
  Bytes pixels() const {
    Bytes bytes(images_[0].pitch[0] * heights_[0]);
    require(cudaMemcpy(bytes.data(), images_[0].channel[0], bytes.size(), cudaMemcpyDeviceToHost));
    return bytes;
  }

  Bytes file_;
  nvjpegHandle_t handle_ = nullptr;
  int widths_[NVJPEG_MAX_COMPONENT] = {};
  int heights_[NVJPEG_MAX_COMPONENT] = {};
  nvjpegImage_t images_[batch] = {};
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: nvjpeg_peer FILE QUALITY");
  std::ifstream file(argv[1], std::ios::binary);
  Peer peer(Bytes(std::istreambuf_iterator<char>(file), {}));
  peer.decode_hybrid();
  peer.encode(std::stoi(argv[2]));
  peer.decode_in_hardware("hardware", 1);
  peer.decode_in_hardware("hardware-batched", Peer::batch);
} catch (const std::exception& error) {
  std::cerr << "nvjpeg_peer: " << error.what() << '\n';
  return 1;
}
