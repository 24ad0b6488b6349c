#include "engine/files/formats/jpeg_decoding.h"

#include <jpeglib.h>
// It needs the header above.
#include <jerror.h>

#include <array>

#include "core/on_exit.h"
#include "core/text.h"

namespace warplight {
namespace {

/// libjpeg must not be returned to after an error, and holds nothing that its `destroy` does not
/// free, so its callbacks throw through it.
struct Listener {
  static Listener& of(j_common_ptr reader) { return *static_cast<Listener*>(reader->client_data); }

  static std::string message_of(j_common_ptr reader) {
    std::array<char, JMSG_LENGTH_MAX> text{};
    reader->err->format_message(reader, text.data());
    return text.data();
  }
  static void fail(j_common_ptr reader) { refuse_damaged(of(reader).path, message_of(reader)); }
  static void hear(j_common_ptr reader, int level) {
    if (level >= 0) return;
    // A small file can hold scans without end, each with its warning.
    constexpr long most_warnings = 100;
    const int code = reader->err->msg_code;
    if (code == JWRN_HIT_MARKER || code == JWRN_JPEG_EOF ||
        ++reader->err->num_warnings > most_warnings)
      fail(reader);
    if (of(reader).warning.empty()) of(reader).warning = message_of(reader);
  }

  const std::string& path;
  std::string warning = {};
};

}  // namespace

void decode_jpeg(const InputFile& file, const Rows& rows, std::vector<std::string>& notices,
                 const std::stop_token& stop, RowProgress* progress) {
  Listener listener{file.path};
  jpeg_error_mgr errors{};
  jpeg_decompress_struct reader{};
  reader.err = jpeg_std_error(&errors);
  reader.client_data = &listener;
  errors.error_exit = Listener::fail;
  errors.emit_message = Listener::hear;
  jpeg_create_decompress(&reader);
  const OnExit freeing([&] { jpeg_destroy_decompress(&reader); });
  jpeg_mem_src(&reader, reinterpret_cast<const unsigned char*>(file.bytes.data()),
               file.bytes.size());
  jpeg_read_header(&reader, TRUE);
  jpeg_start_decompress(&reader);
  if (std::cmp_not_equal(reader.output_width, rows.window.width) ||
      std::cmp_not_equal(reader.output_height, rows.window.height) ||
      reader.output_components != rows.channels)
    refuse_damaged(file.path, "its samples are laid out in an unknown way");
  constexpr int rows_at_once = 64;
  for (int y = 0; y < rows.window.height; ++y) {
    if (y % rows_at_once == 0) {
      throw_if_stopped(stop);
      if (progress != nullptr) progress->reach(y);
    }
    auto* row = rows.at<JSAMPLE>(0, y);
    jpeg_read_scanlines(&reader, &row, 1);
  }
  jpeg_finish_decompress(&reader);
  // Some cameras write files that libjpeg warns about and reads well.
  if (!listener.warning.empty())
    notices.push_back(concat(file.path, " may be damaged: ", listener.warning));
}

}  // namespace warplight
