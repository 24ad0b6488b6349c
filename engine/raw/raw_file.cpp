#include "engine/raw/raw_file.h"

#include <span>

#include "core/text.h"
#include "engine/files/metadata/camera.h"
#include "engine/raw/recognition.h"

namespace warplight {
namespace {

constexpr std::string_view cut_short = "it is cut short, so part of the picture is missing";

bool is_listed(std::string_view model) {
  const std::string words = concat(' ', lower_case(model), ' ');
  return std::ranges::any_of(
      std::span(LibRaw::cameraList(), LibRaw::cameraCount()),
      [&](const char* camera) { return contains(concat(' ', lower_case(camera), ' '), words); });
}

}  // namespace

int RawFile::Stream::read(void* to, std::size_t size, std::size_t count) {
  missing_bytes += std::max<INT64>(tell() + static_cast<INT64>(size * count) - this->size(), 0);
  return LibRaw_buffer_datastream::read(to, size, count);
}

int RawFile::Stream::get_char() {
  const int byte = LibRaw_buffer_datastream::get_char();
  if (byte < 0) ++missing_bytes;
  return byte;
}

RawFile::RawFile(InputFile file)
    : file_(std::move(file)),
      // NOLINTNEXTLINE(*-const-cast): LibRaw only reads them.
      stream_(const_cast<char*>(file_.bytes.data()), file_.bytes.size()) {
  // Its own handler prints. It counts the errors either way.
  set_dataerror_handler(nullptr, nullptr);
  if (is_cut_short_dng(file_.bytes)) refuse(cut_short);
  const int code = open_datastream(&stream_);
  if (code != LIBRAW_SUCCESS && stream_.missing_bytes > 0) refuse("it is cut short or damaged");
  if (code == LIBRAW_FILE_UNSUPPORTED)
    refuse_unknown(CameraSettings::of(Exif::read(file_.bytes)).camera());
  require(code);
  check_camera_is_known();
}

void RawFile::refuse(std::string_view why) const {
  throw Error(concat("cannot read ", file_.path, ": ", why));
}

void RawFile::refuse_unknown(const std::string& camera) const {
  refuse(concat("it is a camera RAW", camera.empty() ? "" : " from the " + camera, ", and LibRaw ",
                LIBRAW_MAJOR_VERSION, ".", LIBRAW_MINOR_VERSION,
                " does not know that camera or its compression; convert it to DNG, or build "
                "Warplight with a newer LibRaw"));
}

/// LibRaw opens a new model as if it were an earlier one, with no colours and with guessed levels.
void RawFile::check_camera_is_known() const {
  const libraw_iparams_t& camera = imgdata.idata;
  const auto& matrix = imgdata.color.rgb_cam;
  const bool has_matrix = matrix[0][0] != 1 || matrix[1][1] != 1 || matrix[2][2] != 1;
  if (has_matrix || camera.dng_version != 0 || camera.colors == 1 ||
      is_listed(camera.normalized_model))
    return;
  refuse_unknown(concat(camera.make, ' ', camera.model));
}

void RawFile::require(int code) const {
  if (code == LIBRAW_SUCCESS) return;
  if (code == LIBRAW_CANCELLED_BY_CALLBACK) throw Cancelled{};
  if (code == LIBRAW_UNSUFFICIENT_MEMORY || code == LIBRAW_TOO_BIG)
    refuse("there is not enough memory for it");
  refuse(concat("it is cut short, damaged or compressed in a way that LibRaw does not know (",
                strerror(code), ")"));
}

void RawFile::read_values(std::vector<std::string>& notices, const std::stop_token& stop) {
  const std::stop_callback cancelling(stop, [this] { setCancelFlag(); });
  stream_.missing_bytes = 0;
  const int code = unpack();
  // A decoder may look a few bytes ahead of the last that it needs.
  constexpr int most_ahead = 64;
  if (stream_.missing_bytes > (code == LIBRAW_SUCCESS ? most_ahead : 0)) refuse(cut_short);
  require(code);
  // Some sound files have a few values beyond their own bit depth.
  constexpr int most_errors = 100;
  if (error_count() > most_errors) refuse("its values are damaged");
  if (error_count() > 0)
    notices.push_back(
        concat(file_.path, " may be damaged: LibRaw met ", counted(error_count(), "wrong value")));
}

InputFile RawFile::preview() {
  const libraw_thumbnail_t& thumbnail = imgdata.thumbnail;
  // Decoding any other kind would disturb the state in which LibRaw holds the values.
  if (is_jpeg_thumb() == 0 || unpack_thumb() != LIBRAW_SUCCESS || thumbnail.tlength < 4) return {};
  VipsBlob* blob = vips_blob_copy(thumbnail.thumb, thumbnail.tlength);
  InputFile jpeg = file_;
  jpeg.bytes = {static_cast<const char*>(blob->area.data), blob->area.length};
  jpeg.blob = {blob, [](VipsBlob* done) { vips_area_unref(&done->area); }};
  return jpeg;
}

}  // namespace warplight
