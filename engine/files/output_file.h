#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace warplight {

/// A file that is written beside its target, flushed to the disk and renamed, so that whatever goes
/// wrong, the old file stays whole. The new one has the old one's owner, group, permissions and
/// extended attributes. A link is followed, and a device or a pipe is written as it is. Every
/// failure is an Error that names the path.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  /// One in memory.
  OutputFile() = default;
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Without a `commit`, nothing is left behind.
  ~OutputFile();

  void write(std::string_view bytes);
  /// The same, but one in memory need not copy them.
  void take(std::string bytes);
  /// Where all that has been written so far can be read. It is empty for a device or a pipe.
  [[nodiscard]] const std::filesystem::path& flushed();
  void commit();
  /// What has been written to one in memory.
  [[nodiscard]] std::string take_bytes() { return std::move(bytes_); }

 private:
  void require(bool succeeded) const;
  void inherit();
  void discard();
  void copy_over_target() const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path beside_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  /// Only root may give a file away, so another user's keeps its owner by being written in place.
  bool in_place_ = false;
  std::string bytes_;
};

/// The file that writing to `path` makes or replaces, as an absolute path without links.
std::filesystem::path destination_of(std::filesystem::path path);

/// For a program that is about to end: removes the files that are half written, and holds up the
/// replacing of any file for ever.
void stop_writing_files();

}  // namespace warplight
