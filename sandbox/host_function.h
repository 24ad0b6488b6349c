#pragma once

#include <memory>
#include <string>

#include "core/code/pixel_call.h"
#include "kernels/user/shared_library.h"

namespace warplight {

/// A `code` step as the host's compiler made it, loaded into this process.
class HostFunction {
 public:
  /// From the bytes of a shared library.
  explicit HostFunction(const std::string& library);

  /// Returns how far the code asked to reach.
  int operator()(const PixelTile& tile) const { return run_(&tile); }

 private:
  /// The loader knows a library by its path, so this stays open to keep its number from another.
  std::shared_ptr<FILE> file_;
  SharedLibrary library_;
  int (*run_)(const PixelTile*);
};

}  // namespace warplight
