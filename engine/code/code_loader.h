#pragma once

#include "core/memo.h"
#include "engine/code/trust.h"

namespace warplight {

class Sandbox;

/// The only way from a step to code that can run. It remembers what it has compiled, and all of
/// that shares one sandbox. Threads may share it.
class CodeLoader {
 public:
  /// It reads the step's files afresh. A CompileError has the lines at fault.
  std::shared_ptr<const UserCode> load(const Chain& chain, std::size_t index, Trust trust);

 private:
  std::mutex mutex_;
  std::shared_ptr<Sandbox> sandbox_;
  std::string last_trusted_;
  Memo<std::shared_ptr<const UserCode>> loaded_;
};

}  // namespace warplight
