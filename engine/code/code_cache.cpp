#include "engine/code/code_cache.h"

#include <map>

#include "engine/code/source.h"
#include "engine/files/file_bytes.h"
#include "engine/files/user_folders.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

void drop_oldest(const fs::path& folder) {
  constexpr std::size_t most_kept = 500;
  std::error_code gone;
  std::multimap<fs::file_time_type, fs::path> files;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, gone))
    files.emplace(file.last_write_time(gone), file.path());
  while (files.size() > most_kept) fs::remove(files.extract(files.begin()).mapped(), gone);
}

/// A file starts with the digest of the rest, so that a damaged one is never run.
std::optional<std::string> read_entry(const fs::path& path) try {
  constexpr std::size_t digest_length = 64;
  constexpr std::size_t largest = 1'000'000'000;
  const std::string bytes = read_file(path, largest);
  std::string content = bytes.substr(std::min(digest_length, bytes.size()));
  if (!bytes.starts_with(secure_digest(content))) return std::nullopt;
  std::error_code read_only;
  fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
  return content;
} catch (const Error&) {
  return std::nullopt;
}

void write_entry(const fs::path& path, const std::string& content) try {
  make_folder(path.parent_path());
  write_file(path, secure_digest(content) + content);
  drop_oldest(path.parent_path());
} catch (const Error&) {
  return;  // It will be made again.
}

}  // namespace

std::string cached(std::string_view recipe, const std::function<std::string()>& make) {
  const fs::path path = xdg_folder("XDG_CACHE_HOME", "~/.cache") / "code" / secure_digest(recipe);
  if (std::optional<std::string> found = read_entry(path)) return std::move(*found);
  std::string made = make();
  write_entry(path, made);
  return made;
}

}  // namespace warplight
