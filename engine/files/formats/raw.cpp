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
  Rows rows = encoding.image;
  Image copy;
  if (RawType::of(rows.shape.format, encoding.blue_first).blue_first) {
    copy = Image(rows.shape);
    copy_rows(rows, copy.rows());
    swap_red_and_blue(rows = copy.rows());
  }
  file.write({rows.at<const char>(0, 0), rows.bytes()});
}

}  // namespace warplight
