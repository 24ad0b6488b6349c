#include <cuda.h>
#include <nvrtc.h>

#include "core/on_exit.h"
#include "kernels/user/shared_library.h"
#include "kernels/user/user_gpu.h"

namespace warplight {
namespace {

/// The toolkit may lie elsewhere than on the computer that built the program.
std::filesystem::path in_toolkit(const std::filesystem::path& built_with, const char* folder,
                                 const std::string& name) {
  std::error_code missing;
  for (const std::filesystem::path& place :
       {built_with, std::filesystem::path("/usr/local/cuda") / folder}) {
    if (std::filesystem::exists(place / name, missing)) return place / name;
  }
  return name;
}

/// It is large, and only the user's code needs it, so the program starts without it.
const SharedLibrary& nvrtc() {
  static const SharedLibrary library(
      in_toolkit(WARPLIGHT_TOOLKIT_LIBRARIES, "lib64", concat("libnvrtc.so.", CUDA_VERSION / 1000)),
      "the CUDA Toolkit's NVRTC", RTLD_NODELETE);
  return library;
}

using ReadSize = nvrtcResult(nvrtcProgram, std::size_t*);
using Read = nvrtcResult(nvrtcProgram, char*);

std::string output_of(nvrtcProgram program, const std::string& name) {
  std::size_t size = 0;
  nvrtc().function<ReadSize>(concat("nvrtcGet", name, "Size").c_str())(program, &size);
  std::string bytes(size, '\0');
  if (size > 0) nvrtc().function<Read>(concat("nvrtcGet", name).c_str())(program, bytes.data());
  return bytes;
}

std::string text_of(nvrtcProgram program, const std::string& name) {
  const std::string bytes = output_of(program, name);
  return bytes.substr(0, bytes.find('\0'));
}

}  // namespace

std::filesystem::path toolkit_program(std::string_view name) {
  return in_toolkit(WARPLIGHT_TOOLKIT_PROGRAMS, "bin", std::string(name));
}

DeviceCode compile_with_nvrtc(const std::string& source, const std::vector<std::string>& options,
                              const std::string& entry) {
  nvrtcProgram program = nullptr;
  const auto destroy = WL_FUNCTION_OF(nvrtc(), nvrtcDestroyProgram);
  if (WL_FUNCTION_OF(nvrtc(), nvrtcCreateProgram)(&program, source.c_str(), "warplight", 0, nullptr,
                                                  nullptr) != NVRTC_SUCCESS)
    throw Error("NVRTC could not start", Blame::backend);
  const OnExit destroying([&] { destroy(&program); });
  if (!entry.empty()) WL_FUNCTION_OF(nvrtc(), nvrtcAddNameExpression)(program, entry.c_str());
  std::vector<const char*> words;
  for (const std::string& option : options) words.push_back(option.c_str());
  // A result from its own cache comes without what ptxas said of it.
  if (CUDA_VERSION >= 12090) words.push_back("--no-cache");
  const nvrtcResult result = WL_FUNCTION_OF(nvrtc(), nvrtcCompileProgram)(
      program, static_cast<int>(words.size()), words.data());
  if (result != NVRTC_SUCCESS) return {text_of(program, "ProgramLog")};
  return {text_of(program, "ProgramLog"), text_of(program, "PTX"), output_of(program, "CUBIN")};
}

}  // namespace warplight
