#include "engine/files/frame_files.h"

#include <fcntl.h>

#include <system_error>

#include "core/error.h"
#include "core/text.h"
#include "engine/files/file_bytes.h"

namespace warplight {
namespace {

std::string last_cause() { return std::generic_category().message(errno); }

/// A pipe's usual 64 kB would take a hundred turns of both its ends for a frame. It is only a wish.
void widen(std::FILE* pipe) {
  constexpr int bytes = 1 << 20;
  fcntl(fileno(pipe), F_SETPIPE_SZ, bytes);
}

}  // namespace

bool is_pipe(const std::string& path) {
  std::error_code missing;
  return path == "-" || std::filesystem::is_other(path, missing);
}

SaveOptions in_order_of(const std::string& input, const Chain& chain, SaveOptions save) {
  const auto converts = [](const Step& step) {
    return step.enabled && step.operation().name == "convert";
  };
  const std::optional<RawLayout> layout = raw_layout_of(input);
  save.blue_first = layout && layout->type.blue_first && std::ranges::none_of(chain, converts);
  return save;
}

FrameReader::FrameReader(std::string path, const RawLayout& layout)
    : name_(std::move(path)), layout_(layout), file_(stdin, [](std::FILE* /*kept*/) { return 0; }) {
  if (!is_pipe(name_)) {
    check_readable(name_);
    static_cast<void>(layout.frames_in(std::filesystem::file_size(name_), name_));
  }
  if (name_ == "-") {
    name_ = "standard input";
  } else {
    file_ = {std::fopen(name_.c_str(), "rbe"), std::fclose};
  }
  if (!file_) throw Error(concat("cannot read ", name_, ": ", last_cause()));
  widen(file_.get());
  if (layout.pitch > layout.row_bytes()) padded_.resize(layout.frame_bytes());
}

bool FrameReader::read(const Image& room) {
  std::byte* frame = padded_.empty() ? room.rows().data : padded_.data();
  const std::size_t bytes = std::fread(frame, 1, layout_.frame_bytes(), file_.get());
  if (std::ferror(file_.get()) != 0) throw Error(concat("cannot read ", name_, ": ", last_cause()));
  if (bytes == 0 && count_ == 0) throw Error(concat(name_, " ended before its first frame"));
  if (bytes == 0) return false;
  if (bytes + layout_.pitch - layout_.row_bytes() < layout_.frame_bytes()) {
    throw Error(concat(name_, " is truncated: after ", counted(count_, "whole frame"),
                       " it ended with ", bytes, " bytes of the ", layout_.frame_bytes(), " that ",
                       layout_.text(),
                       " takes; if it is whole, its size, type or pitch is another"));
  }
  layout_.unpack(frame, room.rows());
  ++count_;
  return true;
}

GrowingFile::GrowingFile(const std::string& path) {
  if (path == "-") {
    widen(stdout);
  } else {
    file_.emplace(path);
  }
}

void GrowingFile::write(std::string_view bytes) {
  if (file_) return file_->write(bytes);
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
      std::fflush(stdout) != 0)
    throw Error(concat("cannot write to standard output: ", last_cause()));
}

void GrowingFile::commit() {
  if (file_) file_->commit();
}

}  // namespace warplight
