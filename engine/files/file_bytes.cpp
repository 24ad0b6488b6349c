#include "engine/files/file_bytes.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/error.h"
#include "core/text.h"
#include "engine/files/output_file.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

OpenFile open_file(const fs::path& path, const char* mode) {
  OpenFile file(std::fopen(path.c_str(), mode), std::fclose);
  require(file != nullptr);
  return file;
}

OpenFile open_to_read(const fs::path& path) {
  try {
    if (fs::is_directory(path)) throw std::system_error(EISDIR, std::generic_category());
    return open_file(path, "rb");
  } catch (const std::system_error& error) {
    throw Error(concat("cannot read ", path.string(), ": ", error.code().message()));
  }
}

}  // namespace

void check_readable(const fs::path& path) { open_to_read(path); }

void check_folder_of(const fs::path& path) {
  std::error_code error;
  if (path.has_parent_path() && !fs::is_directory(path.parent_path(), error)) {
    throw Error(concat("cannot write ", path.string(), ": there is no folder ",
                       path.parent_path().string()));
  }
}

void make_folder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw Error(concat("cannot make the folder ", path.string(), ": ", error.message()));
}

std::string read_file(const fs::path& path, std::size_t limit) {
  const OpenFile file = open_to_read(path);
  std::string bytes;
  std::array<char, 65536> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), file.get())) {
    if (bytes.append(piece.data(), count).size() > limit) break;
  }
  if (std::ferror(file.get()) != 0) {
    throw Error(
        concat("cannot read ", path.string(), ": ", std::generic_category().message(errno)));
  }
  if (bytes.size() > limit) {
    std::error_code endless;
    const std::uintmax_t size = fs::file_size(path, endless);
    throw Error(concat(path.string(),
                       endless ? " is too long" : concat(" is ", size, " bytes long"),
                       "; the limit is ", limit / 1'000'000, " MB"));
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void append_to_file(const fs::path& path, std::string_view bytes) {
  const int file =
      open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
  errno = file < 0 ? errno : ENOSPC;  // A short write sets none.
  const bool written = file >= 0 && write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  const int cause = errno;
  if (file >= 0) close(file);
  if (!written)
    throw Error(
        concat("cannot write ", path.string(), ": ", std::generic_category().message(cause)));
}

bool is_same_place(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing) ||
         (!a.empty() && !b.empty() && destination_of(a) == destination_of(b));
}

}  // namespace warplight
