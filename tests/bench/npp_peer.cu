// NPP's side of the benchmark. It needs only the toolkit:
//
//   nvcc -O2 tests/bench/npp_peer.cu -o npp_peer -lnpp{ial,icc,if,ig,im,itc,c}
//   npp_peer JOB WIDTH HEIGHT FILE
//
// FILE holds the packed input, and is replaced by the result. Where NPP has several calls for a
// job, each is timed, and the fastest is printed as "MEDIAN_MS SPREAD_MS CALL".

#include <npp.h>

#include <cmath>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <string>

#include "cold_timing.cuh"

namespace {

void require(NppStatus status) {
  if (status < NPP_SUCCESS) throw std::runtime_error("NPP status " + std::to_string(status));
}
using ::require;

struct Plane {
  Plane(NppiSize extent, int channel_count)
      : size(extent),
        row_bytes(size.width * channel_count),
        step((row_bytes + 511) / 512 * 512),
        data(device_array<Npp8u>(std::size_t(step) * size.height)) {}

  NppiRect rect() const { return {0, 0, size.width, size.height}; }

  NppiSize size;
  int row_bytes;
  int step;
  Npp8u* data;
};

template <class Element>
const Element* on_device(const std::vector<Element>& values) {
  Element* copy = device_array<Element>(values.size());
  require(cudaMemcpy(copy, values.data(), values.size() * sizeof(Element), cudaMemcpyHostToDevice));
  return copy;
}

struct Job {
  Plane input;
  Plane output;
  std::map<std::string, std::function<void()>> calls;
};

constexpr NppiPoint origin{0, 0};
constexpr NppiBorderType edge = NPP_BORDER_REPLICATE;

Job blur(NppiSize size, double sigma, NppStreamContext context) {
  const int count = static_cast<int>(std::rint(6 * sigma + 1)) | 1;
  std::vector<float> bell(count);
  float sum = 0;
  for (int i = 0; i < count; ++i)
    sum += bell[i] = std::exp(-std::pow(i - count / 2, 2) / (2 * sigma * sigma));
  for (float& tap : bell) tap /= sum;
  const float* taps = on_device(bell);
  const Plane in(size, 4), between(size, 4), out(size, 4);
  const auto at_once = [=](auto call) {
    return [=] {
      require(call(in.data, in.step, size, origin, out.data, out.step, size, count, taps, edge,
                   context));
    };
  };
  const auto in_two = [=](auto rows, auto columns) {
    return [=] {
      require(rows(in.data, in.step, size, origin, between.data, between.step, size, taps, count,
                   count / 2, edge, context));
      require(columns(between.data, between.step, size, origin, out.data, out.step, size, taps,
                      count, count / 2, edge, context));
    };
  };
  return {in,
          out,
          {{"GaussAdvancedBorder", at_once(nppiFilterGaussAdvancedBorder_8u_C4R_Ctx)},
           {"RowBorder32f+ColumnBorder32f",
            in_two(nppiFilterRowBorder32f_8u_C4R_Ctx, nppiFilterColumnBorder32f_8u_C4R_Ctx)}}};
}

Job inspection(NppiSize size, NppStreamContext context) {
  std::vector<Npp8u> ellipse;
  for (const int reach : {0, 2, 3, 3, 3, 2, 0}) {
    for (int x = -3; x <= 3; ++x) ellipse.push_back(std::abs(x) <= reach);
  }
  const Npp8u* element = on_device(ellipse);
  const Plane in(size, 3), gray(size, 1), mask(size, 1), out({640, 480}, 1);
  const auto chain = [=] {
    require(nppiRGBToGray_8u_C3C1R_Ctx(in.data, in.step, gray.data, gray.step, size, context));
    require(nppiCompareC_8u_C1R_Ctx(gray.data, gray.step, 128, mask.data, mask.step, size,
                                    NPP_CMP_GREATER, context));
    require(nppiDilateBorder_8u_C1R_Ctx(mask.data, mask.step, size, origin, gray.data, gray.step,
                                        size, element, {7, 7}, {3, 3}, edge, context));
    require(nppiResizeSqrPixel_8u_C1R_Ctx(gray.data, size, gray.step, gray.rect(), out.data,
                                          out.step, out.rect(), 640. / size.width,
                                          480. / size.height, 0, 0, NPPI_INTER_LINEAR, context));
  };
  return {in, out, {{"RGBToGray+CompareC+DilateBorder+ResizeSqrPixel", chain}}};
}

void run(const std::string& name, NppiSize size, const char* file) {
  cudaDeviceProp device{};
  require(cudaGetDeviceProperties(&device, 0));
  NppStreamContext context{};
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;

  const std::string blur_prefix = "blur-";
  const Job job = name == "inspection"
                      ? inspection(size, context)
                      : blur(size, std::stod(name.substr(blur_prefix.size())), context);
  const Plane& in = job.input;
  std::vector<char> bytes(std::size_t(in.row_bytes) * in.size.height);
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), bytes.size()))
    throw std::runtime_error("short input");
  require(cudaMemcpy2D(in.data, in.step, bytes.data(), in.row_bytes, in.row_bytes, in.size.height,
                       cudaMemcpyHostToDevice));

  Timing best{INFINITY, 0};
  std::string fastest;
  for (const auto& [call, work] : job.calls) {
    const Timing timing = time_cold(device.l2CacheSize, work);
    if (timing.median_ms < best.median_ms) best = timing, fastest = call;
  }
  const Plane& out = job.output;
  require(cudaMemset(out.data, 0, std::size_t(out.step) * out.size.height));
  job.calls.at(fastest)();
  bytes.resize(std::size_t(out.row_bytes) * out.size.height);
  require(cudaMemcpy2D(bytes.data(), out.row_bytes, out.data, out.step, out.row_bytes,
                       out.size.height, cudaMemcpyDeviceToHost));
  std::ofstream(file, std::ios::binary).write(bytes.data(), bytes.size());
  std::cout << best.median_ms << ' ' << best.spread_ms << ' ' << fastest << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) throw std::runtime_error("usage: npp_peer JOB WIDTH HEIGHT FILE");
  run(argv[1], {std::stoi(argv[2]), std::stoi(argv[3])}, argv[4]);
} catch (const std::exception& error) {
  std::cerr << "npp_peer: " << error.what() << '\n';
  return 1;
}
