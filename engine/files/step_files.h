#pragma once

#include <map>

#include "engine/code/code_loader.h"

namespace warplight {

/// Those of the second images that a chain has loaded.
std::vector<std::string> reading_notices(Chain chain);
/// The same, after a line for each step that is not used.
std::vector<std::string> chain_notices(const Chain& chain, bool is_stream = false);

/// Loads the files that steps name, and their code if it may run. It remembers the last chain's, so
/// that editing a chain reads and uploads each file once, until it changes. It belongs to one
/// thread.
class StepFiles {
 public:
  explicit StepFiles(Trust trust = Trust::remembered,
                     std::shared_ptr<CodeLoader> code = std::make_shared<CodeLoader>())
      : trust_(trust), code_(std::move(code)) {}

  /// The chain with the files of its enabled steps loaded, ready to plan. An Error names the step.
  Chain load(Chain chain);

  /// An Error unless the step's code may run.
  void check_trust_of(const Chain& chain, std::size_t step) const {
    check_trust(read_source(chain.at(step)), trust_, chain);
  }
  [[nodiscard]] std::shared_ptr<const UserCode> code_of(const Chain& chain, std::size_t step) {
    return code_->load(chain, step, trust_);
  }

 private:
  Trust trust_;
  std::shared_ptr<CodeLoader> code_;
  std::map<std::string, std::shared_ptr<const FileContent>> loaded_;
};

}  // namespace warplight
