#pragma once

#include <string>
#include <string_view>
#include <vector>

// Where reports may be written.
namespace warplight {

enum class ReportKind {
  profile,
  table,
  trace,
  chart,
  comparison,
  heat_map,
  operations,
  check,
  marks,
  result,
  measurements
};

/// These tell reports from other files of their formats, such as photographs.
constexpr std::string_view trace_label = "Warplight trace";
constexpr std::string_view chart_label = "Warplight chart";
constexpr std::string_view heat_map_label = "Warplight heat map";
constexpr std::string_view marks_label = "Warplight marked picture";

struct ReportFile {
  std::string path;  ///< Empty if it is not wanted, and "-" for standard output.
  ReportKind kind;
};

/// An Error if a report cannot be written where it is to go, or would replace an input or another
/// of them. Without `overwrite`, it may replace only an earlier report of its own kind.
void check_reports(const std::vector<ReportFile>& reports, const std::vector<std::string>& inputs,
                   bool overwrite);

}  // namespace warplight
