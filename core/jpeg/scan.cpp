#include "core/jpeg/scan.h"

namespace warplight::jpeg {
namespace {

/// A photograph then has tens of thousands of stretches, which fills a card, and most are long
/// enough for a reader that starts blind to fall into step.
constexpr std::size_t stretch_bytes = 128;
/// Places are counted in bits, as 32-bit numbers.
constexpr std::size_t most_bytes = std::size_t{1} << 28;

constexpr char escape = '\xFF';
constexpr char end_of_image = '\xD9';
constexpr int first_restart = 0xD0;
constexpr int restart_markers = 8;

}  // namespace

std::uint32_t Scan::interval_blocks() const {
  return header.restart_interval > 0 ? header.restart_interval * header.frame.mcu_blocks()
                                     : header.frame.blocks();
}

std::optional<Scan> Scan::of(std::string_view file) {
  const std::optional<Header> header = Header::of(file);
  if (!header || file.size() > most_bytes) return std::nullopt;
  std::optional<Scan> scan = Scan{*header, {}, {}};
  std::string& bytes = scan->bytes;
  std::vector<Stretch>& stretches = scan->stretches;
  file.remove_prefix(header->bytes.size());
  bytes.reserve(file.size() + read_ahead);
  stretches.reserve(file.size() / stretch_bytes + 2);
  const std::uint32_t intervals = divide_up(header->frame.blocks(), scan->interval_blocks());
  std::size_t start = 0;
  for (std::uint32_t interval = 0; interval < intervals;) {
    const std::size_t at = file.find(escape);
    const std::size_t next = file.find_first_not_of(escape, at);
    if (next == std::string_view::npos) return std::nullopt;
    const char marker = file[next];
    const bool is_data = marker == 0 && next == at + 1;
    bytes.append(file.substr(0, is_data ? next : at));
    file.remove_prefix(next + 1);
    if (is_data) continue;
    const char expected = interval + 1 == intervals
                              ? end_of_image
                              : static_cast<char>(first_restart + interval % restart_markers);
    if (marker != expected || bytes.size() == start) return std::nullopt;
    const auto leader = static_cast<std::uint32_t>(stretches.size());
    for (; start < bytes.size(); start += stretch_bytes)
      stretches.push_back({static_cast<std::uint32_t>(8 * start), interval, leader});
    start = bytes.size();
    ++interval;
  }
  stretches.push_back({static_cast<std::uint32_t>(8 * start), intervals, 0});
  bytes.append(read_ahead, '\0');
  return scan;
}

std::string file_of(const Header& header, Size size, std::string_view scan) {
  std::string file(header.bytes);
  file.reserve(file.size() + scan.size() + scan.size() / 32);
  std::size_t at = header.size_offset;
  for (const int side : {size.height, size.width}) {
    file[at++] = static_cast<char>(side >> 8);
    file[at++] = static_cast<char>(side);
  }
  while ((at = scan.find(escape)) != std::string_view::npos) {
    file.append(scan.substr(0, at + 1)).push_back('\0');
    scan.remove_prefix(at + 1);
  }
  file.append(scan).append({escape, end_of_image});
  return file;
}

}  // namespace warplight::jpeg
