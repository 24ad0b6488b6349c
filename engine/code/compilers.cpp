#include "engine/code/compilers.h"

#include "core/on_exit.h"
#include "engine/code/child_process.h"
#include "engine/code/code_cache.h"
#include "engine/code/source.h"
#include "engine/files/file_bytes.h"
#include "engine/reports/json.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_output = 1'000'000'000;

/// Runs a compiler in a new folder that holds only the source. `collect` is given that folder, and
/// what the compiler printed.
template <class Collect>
auto run_compiler(std::vector<std::string> command, const std::string& name,
                  const std::string& source, Collect collect) {
  constexpr double most_seconds = 120;
  std::error_code unusable;
  std::string folder = fs::temp_directory_path(unusable) / "warplight-XXXXXX";
  if (unusable || mkdtemp(folder.data()) == nullptr)
    throw Error("cannot make a temporary folder to compile in", Blame::backend);
  const OnExit removing([&] { fs::remove_all(folder, unusable); });
  append_to_file(fs::path(folder) / name, source);
  command.push_back(name);
  // The messages are read here, so they must be in English.
  command.insert(command.begin(), {"/usr/bin/env", "LC_ALL=C"});
  ChildProcess compiler(command, folder);
  const std::optional<int> status = compiler.finish(most_seconds);
  if (!status) throw Error(concat("compiling it takes more than ", most_seconds, " s"));
  if (constexpr int not_found = 127; WEXITSTATUS(*status) == not_found)
    throw Error(concat("compiling it needs ", command[2], ", which was not found"), Blame::backend);
  if (*status != 0) throw CompileError(compiler.output());
  return collect(fs::path(folder), compiler.output());
}

DeviceCode compile_with_nvcc(const DeviceSource& source, std::vector<std::string> options) {
  options.insert(options.begin(),
                 {toolkit_program("nvcc"), "--cubin", "--keep", "-o", "code.cubin"});
  const std::string text = concat(source.text, "\nauto warplight_entry = &", source.entry, ";\n");
  return run_compiler(options, "code.cu", text, [](const fs::path& folder, const std::string& log) {
    return DeviceCode{log, read_file(folder / "code.ptx", largest_output),
                      read_file(folder / "code.cubin", largest_output)};
  });
}

}  // namespace

std::string compile_for_host(const std::string& source) {
  // Without contraction it rounds as the GPU's build does.
  const std::vector<std::string> command = {"c++",
                                            "-std=c++20",
                                            "-O2",
                                            "-ffp-contract=off",
                                            "-fno-math-errno",
                                            "-fno-trapping-math",
                                            "-fno-exceptions",
                                            "-fvisibility=hidden",
                                            "-Werror=return-type",
                                            "-Wl,--no-undefined",
                                            "-pipe",
                                            "-fPIC",
                                            "-shared",
                                            "-o",
                                            "code.so"};
  return cached(concat(join(command, " "), '\n', source), [&] {
    return run_compiler(command, std::string(host_file), source,
                        [](const fs::path& folder, const std::string&) {
                          return read_file(folder / "code.so", largest_output);
                        });
  });
}

DeviceCode compile_for_device(const DeviceSource& source, int capability) {
  const bool by_nvrtc = source.compiler == DeviceSource::Compiler::nvrtc;
  std::vector<std::string> options = {concat("--gpu-architecture=sm_", capability), "--std=c++20",
                                      "--generate-line-info", "--ptxas-options=-v",
                                      source.contracts ? "--fmad=true" : "--fmad=false"};
  if (by_nvrtc)
    options.insert(options.end(), {"--device-as-default-execution-space", "--no-source-include"});
  const std::string recipe =
      concat(cuda_build(), ' ', join(options, " "), ' ', source.entry, '\n', source.text);
  const Json parts = Json::from_cbor(cached(recipe, [&] {
    const DeviceCode code = by_nvrtc ? compile_with_nvrtc(source.text, options, source.entry)
                                     : compile_with_nvcc(source, options);
    if (code.cubin.empty()) throw CompileError(code.log);
    std::string bytes;
    Json::to_cbor(Json{code.log, code.ptx, code.cubin}, bytes);
    return bytes;
  }));
  return {parts[0], parts[1], parts[2]};
}

}  // namespace warplight
