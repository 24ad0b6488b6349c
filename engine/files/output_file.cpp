#include "engine/files/output_file.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <fstream>
#include <mutex>
#include <random>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "engine/raw/recognition.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

/// Like the signal that they answer, these belong to the whole process.
std::mutex replacing;
std::set<const fs::path*> half_written;

/// Access control lists are among them. One that this user may not set is left out.
void copy_attributes(const fs::path& from, int to) {
  // The folder may have given the new file a list that the old one did not have.
  fremovexattr(to, "system.posix_acl_access");
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t length = listxattr(from.c_str(), names.data(), names.size());
  for (const char* name = names.data(); name < names.data() + length;
       name += std::string_view(name).size() + 1) {
    const ssize_t size = getxattr(from.c_str(), name, value.data(), value.size());
    if (size >= 0) fsetxattr(to, name, value.data(), size, 0);
  }
}

}  // namespace

fs::path destination_of(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int i = 0; i < most_links && fs::is_symlink(path, error); ++i)
    path = path.parent_path() / fs::read_symlink(path, error);
  const fs::path whole = fs::absolute(path, error);
  const fs::path canonical = fs::weakly_canonical(whole, error);
  return error ? whole : canonical;
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  std::error_code missing;
  const fs::file_status status = fs::status(path_, missing);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_.reset(std::fopen(path_.c_str(), "wb"));
    require(file_ != nullptr);
    return;
  }
  target_ = destination_of(path_);
  if (is_camera_raw(target_))
    throw Error(
        concat("cannot write ", path_.string(), ": it is a camera RAW, which is never replaced"));
  require(access(target_.c_str(), W_OK) == 0 || errno == ENOENT);
  {
    const std::scoped_lock lock(replacing);
    beside_ = target_.parent_path() / concat(".warplight-", std::random_device{}());
    file_.reset(std::fopen(beside_.c_str(), "wbx"));
    require(file_ != nullptr);
    half_written.insert(&beside_);
  }
  inherit();
}

OutputFile::~OutputFile() {
  const std::scoped_lock lock(replacing);
  discard();
}

void OutputFile::discard() {
  if (half_written.erase(&beside_) > 0) unlink(beside_.c_str());
}

void OutputFile::require(bool succeeded) const {
  if (!succeeded)
    throw Error(
        concat("cannot write ", path_.string(), ": ", std::generic_category().message(errno)));
}

void OutputFile::inherit() {
  struct stat old {};
  struct stat fresh {};
  const int descriptor = fileno(file_.get());
  if (stat(target_.c_str(), &old) != 0 || fstat(descriptor, &fresh) != 0) return;
  in_place_ = (old.st_uid != fresh.st_uid || old.st_gid != fresh.st_gid) &&
              fchown(descriptor, old.st_uid, old.st_gid) != 0;
  if (!in_place_) copy_attributes(target_, descriptor);
  fchmod(descriptor, in_place_ ? S_IRUSR | S_IWUSR : old.st_mode & ALLPERMS);
}

void OutputFile::write(std::string_view bytes) {
  if (path_.empty()) {
    bytes_ += bytes;
  } else if (!bytes.empty()) {
    require(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
  }
}

void OutputFile::take(std::string bytes) {
  if (!path_.empty() || !bytes_.empty()) return write(bytes);
  bytes_ = std::move(bytes);
}

const fs::path& OutputFile::flushed() {
  require(std::fflush(file_.get()) == 0);
  return beside_;
}

void OutputFile::copy_over_target() const {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> target(std::fopen(target_.c_str(), "r+b"),
                                                               std::fclose);
  require(target != nullptr);
  // The room is taken first, so that a full disk leaves the old file whole.
  const auto size = static_cast<off_t>(fs::file_size(beside_));
  require(fallocate(fileno(target.get()), FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno != ENOSPC);
  std::ofstream bytes(target_, std::ios::binary | std::ios::in);
  if (size > 0) bytes << std::ifstream(beside_, std::ios::binary).rdbuf();
  if (bytes.flush() && ftruncate(fileno(target.get()), size) == 0 &&
      fsync(fileno(target.get())) == 0)
    return;
  half_written.erase(&beside_);
  throw Error(concat("cannot write ", path_.string(), ": ", std::generic_category().message(errno),
                     "; the new file is kept as ", beside_.string()));
}

void OutputFile::commit() {
  if (flushed().empty()) return;
  require(fsync(fileno(file_.get())) == 0);
  const std::scoped_lock lock(replacing);
  if (in_place_) {
    copy_over_target();
    return discard();
  }
  require(std::rename(beside_.c_str(), target_.c_str()) == 0);
  half_written.erase(&beside_);
}

void stop_writing_files() {
  replacing.lock();
  for (const fs::path* path : half_written) unlink(path->c_str());
}

}  // namespace warplight
