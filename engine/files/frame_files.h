#pragma once

#include <cstdio>

#include "core/chain/chain.h"
#include "engine/files/image_file.h"
#include "engine/files/output_file.h"
#include "engine/files/raw_layout.h"

// Headerless frames, one after another, in a file or a pipe. The path "-" is standard input or
// output.
namespace warplight {

/// Whether it is read as it comes, and so cannot be opened twice.
bool is_pipe(const std::string& path);

/// With blue first if that raw input has it, and the chain converts its colours to nothing else.
SaveOptions in_order_of(const std::string& input, const Chain& chain, SaveOptions save);

class FrameReader {
 public:
  /// A file that ends within a frame is refused at once.
  FrameReader(std::string path, const RawLayout& layout);

  /// False at the end. An Error if that comes within a frame, or before the first.
  bool read(const Image& room);

 private:
  std::string name_;
  RawLayout layout_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::vector<std::byte> padded_;
  std::int64_t count_ = 0;
};

/// Standard output takes each piece at once. A file is written as safely as an OutputFile is.
class GrowingFile {
 public:
  explicit GrowingFile(const std::string& path);

  void write(std::string_view bytes);
  void commit();

 private:
  std::optional<OutputFile> file_;
};

}  // namespace warplight
