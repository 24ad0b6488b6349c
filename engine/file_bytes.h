#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warplight {

/// An Error that names the path and the cause, unless it is a file that can be read.
void check_readable(const std::filesystem::path& path);

/// An Error unless the folder that it is to be written into exists.
void check_folder_of(const std::filesystem::path& path);

/// With those above it. It may exist.
void make_folder(const std::filesystem::path& path);

/// At most `limit` bytes; a longer file is an Error.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Writes beside `path`, flushes to the disk and renames, so that whatever goes wrong, the old file
/// stays whole. A link is followed, and a device or a pipe is written as it is.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// For a program that is about to end: waits for the files that are being replaced, and holds up
/// any later ones for ever.
void stop_writing_files();

}  // namespace warplight
