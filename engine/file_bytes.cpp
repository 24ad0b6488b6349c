#include "engine/file_bytes.h"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>
#include <mutex>
#include <random>
#include <shared_mutex>
#include <system_error>

#include "core/error.h"
#include "core/text.h"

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

void put(const OpenFile& file, std::string_view bytes) {
  require(std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
  require(std::fflush(file.get()) == 0);
}

/// Like the signal that they answer, these belong to the whole process. The gate keeps new writers
/// from starving the wait.
std::mutex gate;
std::shared_mutex writing;

void replace(const fs::path& target, std::string_view bytes) {
  std::unique_lock entering(gate);
  const std::shared_lock lock(writing);
  entering.unlock();
  const fs::path beside = target.parent_path() / concat(".warplight-", std::random_device{}());
  if (fs::exists(target)) require(access(target.c_str(), W_OK) == 0);
  const OpenFile file = open_file(beside, "wbx");
  try {
    if (fs::exists(target)) fs::permissions(beside, fs::status(target).permissions());
    put(file, bytes);
    require(fsync(fileno(file.get())) == 0);
    fs::rename(beside, target);
  } catch (const std::system_error&) {
    std::error_code ignored;
    fs::remove(beside, ignored);
    throw;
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

void stop_writing_files() {
  gate.lock();
  writing.lock();
}

void write_file(const fs::path& path, std::string_view bytes) {
  try {
    if (fs::exists(path) && !fs::is_regular_file(path)) return put(open_file(path, "wb"), bytes);
    replace(fs::weakly_canonical(fs::absolute(path)), bytes);
  } catch (const std::system_error& error) {
    throw Error(concat("cannot write ", path.string(), ": ", error.code().message()));
  }
}

}  // namespace warplight
