#include "sandbox/host_function.h"

#include <sys/mman.h>

namespace warplight {
namespace {

/// In memory, so that it needs no folder from which programs may be run.
std::shared_ptr<FILE> file_holding(const std::string& bytes) {
  FILE* opened = fdopen(memfd_create("warplight-code", MFD_CLOEXEC), "w");
  if (opened == nullptr) throw Error("cannot load the compiled code", Blame::backend);
  std::shared_ptr<FILE> file(opened, std::fclose);
  if (std::fwrite(bytes.data(), 1, bytes.size(), opened) != bytes.size() ||
      std::fflush(opened) != 0)
    throw Error("there is no room for the compiled code", Blame::backend);
  return file;
}

}  // namespace

HostFunction::HostFunction(const std::string& library)
    : file_(file_holding(library)),
      library_(concat("/proc/self/fd/", fileno(file_.get())), "the compiled code"),
      run_(library_.function<int(const PixelTile*)>("warplight_tile")) {}

}  // namespace warplight
