// NPP's side of the benchmark. It needs only the toolkit:
//
//   nvcc -O2 tests/bench/npp_peer.cu -o npp_peer -lnpp{ial,icc,idei,if,ig,im,ist,itc,c}
//   npp_peer FILE WIDTH HEIGHT JOB [NUMBER...]
//
// FILE holds the packed inputs. Every call that NPP has for the job is timed, and standard output
// gets these records, of which the reader takes as many as it needs:
//
//   failed CALL REASON                      The call returned an error.
//   fatal CALL REASON                       It broke the context, and must be left out of its job.
//   timed CALL MEDIAN_MS SPREAD_MS BYTES    Fastest first, each followed by its packed result.

#include <fstream>
#include <iostream>

#include "npp/blob_jobs.cuh"
#include "npp/cold_timing.cuh"
#include "npp/colour_jobs.cuh"
#include "npp/deep_jobs.cuh"
#include "npp/linear_jobs.cuh"
#include "npp/pixel_jobs.cuh"
#include "npp/resize_jobs.cuh"
#include "npp/sample_jobs.cuh"
#include "npp/shape_jobs.cuh"
#include "npp/vision_jobs.cuh"
#include "npp/warp_jobs.cuh"
#include "npp/window_jobs.cuh"

namespace {

Job job_named(const std::string& name, const Request& request) {
  const std::map<std::string, Job (*)(const Request&)> jobs = {
      {"add", add},
      {"gray", gray},
      {"color-matrix", color_matrix},
      {"blur", blur},
      {"convolve", convolve},
      {"box", box},
      {"dilate", dilate},
      {"median", median},
      {"bilateral", bilateral},
      {"resize-linear", resize<NPPI_INTER_LINEAR>},
      {"resize-area", resize<NPPI_INTER_SUPER>},
      {"inspection", inspection},
      {"blur-16", deep_blur<Npp16u>},
      {"blur-float", deep_blur<Npp32f>},
      {"convolve-16", deep_convolve<Npp16u>},
      {"convolve-float", deep_convolve<Npp32f>},
      {"resize-area-16", deep_area<Npp16u>},
      {"resize-area-float", deep_area<Npp32f>},
      {"rotate", rotate},
      {"equalize", equalize},
      {"canny", canny},
      {"min", extreme<nppiMinEvery_8u_C1IR_Ctx>},
      {"max", extreme<nppiMaxEvery_8u_C1IR_Ctx>},
      {"and", bitwise<nppiAnd_8u_C1R_Ctx>},
      {"or", bitwise<nppiOr_8u_C1R_Ctx>},
      {"xor", bitwise<nppiXor_8u_C1R_Ctx>},
      {"divide", divide},
      {"abs", absolute},
      {"truncate", truncating},
      {"in-range", in_range},
      {"normalize", normalize},
      {"measure", measure},
      {"swap", swap_colours},
      {"ycrcb", ycrcb},
      {"split", split},
      {"to-hsv", conversion<nppiRGBToHSV_8u_AC4R_Ctx, 4>},
      {"from-hsv", conversion<nppiHSVToRGB_8u_AC4R_Ctx, 4>},
      {"to-hls", conversion<nppiRGBToHLS_8u_AC4R_Ctx, 4>},
      {"from-hls", conversion<nppiHLSToRGB_8u_AC4R_Ctx, 4>},
      {"to-lab", conversion<nppiBGRToLab_8u_C3R_Ctx, 3>},
      {"from-lab", conversion<nppiLabToBGR_8u_C3R_Ctx, 3>},
      {"bayer", bayer},
      {"nv12", nv12},
      {"pad", pad},
      {"affine", affine<nppiWarpAffine_8u_C3R_Ctx, 3>},
      {"affine-gray", affine<nppiWarpAffine_8u_C1R_Ctx, 1>},
      {"perspective", perspective},
      {"remap", remap},
      {"scharr", scharr},
      {"oblong-box", oblong_box},
      {"oblong-dilate", oblong_dilate},
      {"dilate-checks", dilate_checks},
      {"tophat", compound<nppiMorphTopHatBorder_8u_C1R_Ctx>},
      {"blackhat", compound<nppiMorphBlackHatBorder_8u_C1R_Ctx>},
      {"gradient", gradient},
      {"distance", distance},
      {"components", components}};
  const auto found = jobs.find(name);
  if (found == jobs.end()) throw std::runtime_error("there is no job " + name);
  return found->second(request);
}

NppStreamContext context_on(const cudaDeviceProp& device) {
  NppStreamContext context{};
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

void write_result(const Job& job, const std::string& call, Timing timing) {
  constexpr int opaque = 255;
  job.output.fill(opaque);
  for (const Plane& plane : job.scratch) plane.fill(0);
  if (job.prepare) job.prepare();
  job.calls.at(call)();
  const std::vector<char> result = job.output.packed();
  std::cout << "timed " << call << ' ' << timing.median_ms << ' ' << timing.spread_ms << ' '
            << result.size() << '\n';
  std::cout.write(result.data(), result.size()).flush();
}

void compete(const Job& job, const ColdTimer& timer) {
  std::multimap<float, std::pair<std::string, Timing>> ranking;
  for (const auto& [call, work] : job.calls) {
    try {
      const Timing timing = timer(work);
      ranking.insert({timing.median_ms, {call, timing}});
    } catch (const std::runtime_error& error) {
      cudaGetLastError();
      const bool fatal = cudaDeviceSynchronize() != cudaSuccess;
      std::cout << (fatal ? "fatal " : "failed ") << call << ' ' << error.what() << std::endl;
      if (fatal) return;
    }
  }
  for (const auto& [median_ms, entry] : ranking) write_result(job, entry.first, entry.second);
}

void run(const std::vector<std::string>& words) {
  if (words.size() < 4) {
    throw std::runtime_error("usage: npp_peer FILE WIDTH HEIGHT JOB [NUMBER...]");
  }
  cudaDeviceProp device{};
  require(cudaGetDeviceProperties(&device, 0));
  Request request{{std::stoi(words[1]), std::stoi(words[2])}, {}, context_on(device)};
  for (std::size_t i = 4; i < words.size(); ++i) request.numbers.push_back(std::stod(words[i]));
  const Job job = job_named(words[3], request);

  std::ifstream file(words[0], std::ios::binary);
  for (const Plane& input : job.inputs) input.read(file);
  compete(job, ColdTimer(device.l2CacheSize));
}

}  // namespace

int main(int argc, char** argv) try {
  run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "npp_peer: " << error.what() << '\n';
  return 1;
}
