#include "engine/reports/report_files.h"

#include <fstream>

#include "core/error.h"
#include "core/text.h"
#include "engine/files/file_bytes.h"
#include "engine/reports/json.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::array<std::string_view, 11> kind_names = {"profile",
                                                         "profile's table",
                                                         "trace",
                                                         "chart",
                                                         "comparison",
                                                         "heat map",
                                                         "list of operations",
                                                         "check",
                                                         "marked picture",
                                                         "report of a result",
                                                         "table of measurements"};

/// Its start and its end, where formats keep their metadata.
std::string ends_of(const fs::path& path) {
  constexpr std::streamoff length = 65536;
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const std::streamoff size = std::max<std::streamoff>(file.tellg(), 0);
  const std::streamoff part = std::min(size, length);
  std::string bytes(2 * part, '\0');
  file.seekg(0).read(bytes.data(), part);
  file.seekg(size - part).read(bytes.data() + part, part);
  return bytes;
}

bool is_json_with(const fs::path& path, std::initializer_list<const char*> keys) {
  const Json root = Json::parse(std::ifstream(path), nullptr, false);
  return std::ranges::all_of(keys, [&](const char* key) { return root.contains(key); });
}

bool is_report(const fs::path& path, ReportKind kind) {
  const std::string ends = ends_of(path);
  // A PDF names its creator in UTF-16.
  constexpr std::string_view creator = "/Creator (\xFE\xFF\0W\0a\0r\0p\0l\0i\0g\0h\0t)"sv;
  const auto is_headed = [&](std::string_view columns) {
    return ends.starts_with(columns) || ends.starts_with(concat("\xEF\xBB\xBF", columns));
  };
  switch (kind) {
    case ReportKind::profile:
      return is_json_with(path, {"version", "machine", "chain", "runs"});
    case ReportKind::table:
      return is_headed("view,backend,");
    case ReportKind::trace:
      return is_json_with(path, {"traceEvents"}) && contains(ends, trace_label);
    case ReportKind::chart:
      return contains(ends, ends.starts_with("%PDF") ? creator : chart_label);
    case ReportKind::comparison:
      return is_json_with(path, {"version", "chain", "pair", "verdict"});
    case ReportKind::heat_map:
      return contains(ends, heat_map_label);
    case ReportKind::operations:
      return is_json_with(path, {"version", "operations"});
    case ReportKind::check:
      return is_json_with(path, {"version", "chain", "candidates"});
    case ReportKind::marks:
      return contains(ends, marks_label);
    case ReportKind::result:
      return is_json_with(path, {"version", "chain", "measurements"});
    case ReportKind::measurements:
      return is_headed("image,step,name") || is_headed("frame,step,name");
  }
  return false;
}

}  // namespace

void check_reports(const std::vector<ReportFile>& reports, const std::vector<std::string>& inputs,
                   bool overwrite) {
  std::vector<std::string> taken;
  for (const ReportFile& report : reports) {
    const std::string& path = report.path;
    if (path.empty()) continue;
    const auto is_it = [&](const std::string& other) {
      return path == "-" ? other == path : is_same_place(other, path);
    };
    if (std::ranges::any_of(taken, is_it))
      throw Error(concat("two reports would go to ", path == "-" ? "standard output" : path));
    taken.push_back(path);
    if (path == "-") continue;
    check_folder_of(path);
    if (std::ranges::any_of(inputs, is_it))
      throw Error(concat(path, " is also an input; give the report another name"));
    std::error_code missing;
    if (overwrite || !fs::is_regular_file(path, missing) || fs::is_empty(path, missing) ||
        is_report(path, report.kind))
      continue;
    throw Error(concat(path, " exists, and is not a ",
                       kind_names.at(static_cast<std::size_t>(report.kind)),
                       " from Warplight; give another name, or --overwrite to replace it"));
  }
}

}  // namespace warplight
