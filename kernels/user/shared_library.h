#pragma once

#include <dlfcn.h>

#include <memory>
#include <string>

#include "core/error.h"
#include "core/text.h"

namespace warplight {

/// A library that is opened while the program runs.
class SharedLibrary {
 public:
  /// `what` names it in the Error.
  SharedLibrary(const std::string& path, std::string_view what, int flags = 0) {
    void* handle = dlopen(path.c_str(), RTLD_NOW | flags);
    if (handle == nullptr)
      throw Error(concat("cannot load ", what, ": ", dlerror()), Blame::backend);
    handle_ = {handle, dlclose};
  }

  template <class Function>
  [[nodiscard]] Function* function(const char* name) const {
    void* found = dlsym(handle_.get(), name);
    if (found == nullptr) throw Error(dlerror(), Blame::backend);
    return reinterpret_cast<Function*>(found);
  }

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace warplight

#define WL_QUOTED(text) #text
/// The function that a header declares under that name, which may be a macro for a versioned one.
#define WL_FUNCTION_OF(library, name) (library).function<decltype(name)>(WL_QUOTED(name))
