#include "engine/files/formats/reading.h"
#include "engine/files/formats/writing.h"

namespace warplight {

OpenedImage open_raw(const InputFile& file, const RawLayout& layout) {
  OpenedImage opened{layout.shape()};
  opened.pages = static_cast<int>(std::min<std::size_t>(
      layout.frames_in(file.bytes.size(), file.path), std::numeric_limits<int>::max()));
  opened.decode = [=](const Rows& rows, std::vector<std::string>& /*notices*/,
                      const std::stop_token& /*stop*/) {
    layout.unpack(reinterpret_cast<const std::byte*>(file.bytes.data()), rows);
  };
  return opened;
}

void write_raw(const Encoding& encoding, OutputFile& file) {
  file.write({encoding.image.at<const char>(0, 0), encoding.image.bytes()});
}

}  // namespace warplight
