#pragma once

#include "core/chain/chain.h"
#include "engine/profiling/statistics.h"
#include "engine/reports/machine.h"
#include "kernels/user/user_gpu.h"

namespace warplight {

/// Device times, each from a cold cache.
struct CodeTimes {
  Figure own;
  Figure copy;  ///< Of as many bytes.
  std::optional<Figure> like;
  std::size_t bytes = 0;  ///< Those of the pixels that it must read and write.
  Occupancy occupancy;
};

/// What was found of one way of running the user's code.
struct Candidate {
  std::string label;
  Step step;
  std::string setup = {};                ///< What it was given, stated or guessed.
  std::vector<std::string> faults = {};  ///< In sentences.
  Image marks = {};                      ///< Only the first candidate that has any keeps them.
  std::vector<Size> sizes = {};          ///< Those that it was checked at.
  std::string reference = {};            ///< What its pixels were compared with, if anything.
  double max_error = 0;
  std::optional<KernelCall> call = {};
  std::optional<CodeTimes> times = {};  ///< Only if it has passed.
};

struct CodeReport {
  Shape picture;
  Machine machine;
  double peak_rate = 0;  ///< In GB/s.
  std::string problem;   ///< Why nothing could run, if there is no GPU.
  std::vector<Candidate> candidates;

  [[nodiscard]] bool has_faults() const;
  /// Null if none was timed.
  [[nodiscard]] const Candidate* fastest() const;
  /// Empty if no candidate has any.
  [[nodiscard]] Image marks() const;
};

/// One sentence on what limits a candidate that was timed, and what to try.
std::string bound_of(const Candidate& candidate);
/// The answer, in one sentence.
std::string verdict_of(const CodeReport& report);
/// What follows it: the faults, and the figures of the fastest candidate.
std::vector<std::string> account_of(const CodeReport& report);

std::string code_report_text(const CodeReport& report);
std::string code_report_json(const CodeReport& report, const std::string& image,
                             const Chain& chain);

}  // namespace warplight
