#pragma once

#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace warplight {

struct Options {
  std::string npp_program;
  std::string nvjpeg_program;
  std::string only;
  bool no_cpu = false;
};

/// Prints Markdown tables, and remembers whether anything in them failed.
class Report {
 public:
  explicit Report(Options options) : options_(std::move(options)) {}

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] bool wants(std::string_view row) const {
    return row.find(options_.only) != std::string_view::npos;
  }

  /// The first `words` columns are aligned to the left, and the others to the right.
  static void heading(std::string_view title, const std::vector<std::string>& columns,
                      std::size_t words) {
    std::cout << "\n## " << title << "\n\n";
    row(columns);
    for (std::size_t i = 0; i < columns.size(); ++i) std::cout << (i < words ? "|---" : "|--:");
    std::cout << "|\n";
  }
  static void row(const std::vector<std::string>& cells) {
    std::cout << "| " << join(cells, " | ") << " |\n" << std::flush;
  }
  /// A chain as a cell shows it.
  static std::string code(std::string_view chain) {
    return concat('`', join(split(chain, '|'), "\\|"), '`');
  }

  /// "1.15: met", or nothing if there is no goal.
  static std::string at_most(double value, std::optional<double> goal) {
    return goal ? concat(*goal, value <= *goal ? ": met" : ": missed") : "";
  }

  /// Runs a measurement, and returns whether it went well. A wrong result is named on standard
  /// error and spoils only this one, but a broken backend ends the program.
  template <class Measure>
  bool attempt(std::string_view what, Measure measure) {
    try {
      measure();
      return true;
    } catch (const Error& error) {
      std::cerr << what << ": " << error.what() << '\n';
      if (error.blame() == Blame::backend) throw;
      failed_ = true;
      return false;
    }
  }

 private:
  Options options_;
  bool failed_ = false;
};

}  // namespace warplight
