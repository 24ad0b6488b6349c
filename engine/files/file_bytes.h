#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warplight {

/// An Error that names the path and the cause, unless it is a file that can be read.
void check_readable(const std::filesystem::path& path);

/// An Error unless the folder that it is to be written into exists.
void check_folder_of(const std::filesystem::path& path);

/// Makes any missing folders above it too, and does nothing if it exists.
void make_folder(const std::filesystem::path& path);

/// At most `limit` bytes; a longer file is an Error.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// As safely as an OutputFile does.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// In one write, so that those of several programs do not mix. A link is refused.
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether two paths lead to one file, through any links, even if it is yet to be written.
bool is_same_place(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace warplight
