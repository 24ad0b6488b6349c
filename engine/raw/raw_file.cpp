#include "engine/raw/raw_file.h"

#include <span>

#include "core/text.h"
#include "engine/files/metadata/camera.h"
#include "engine/raw/recognition.h"

namespace warplight {
namespace {

constexpr std::string_view cut_short = "it is cut short, so part of the picture is missing";

bool is_listed(std::string_view model) {
  const auto has = [](const std::string& name) {
    return std::ranges::any_of(
        std::span(LibRaw::cameraList(), LibRaw::cameraCount()), [&](const char* camera) {
          return contains(concat(' ', lower_case(camera), ' '), concat(' ', name, ' '));
        });
  };
  const std::string name = lower_case(model);
  // What a camera calls M2, the list may call 2 or II.
  constexpr std::array numerals = {"ii", "iii", "iv", "v", "vi", "vii"};
  for (std::size_t i = 0; i < numerals.size(); ++i) {
    if (!name.ends_with(concat('m', i + 2))) continue;
    const std::string first = name.substr(0, name.size() - 2);
    if (has(concat(first, i + 2)) || has(concat(first, ' ', numerals.at(i)))) return true;
  }
  return has(name);
}

std::string libraw_name() {
  return concat("LibRaw ", LIBRAW_MAJOR_VERSION, ".", LIBRAW_MINOR_VERSION);
}

constexpr std::string_view cure = "convert it to DNG, or build Warplight with a newer LibRaw";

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
  // LibRaw knows every CRW, whose directory is at its end.
  if (code != LIBRAW_SUCCESS && (stream_.missing_bytes > 0 || is_crw(file_.bytes)))
    refuse("it is cut short or damaged");
  if (code == LIBRAW_FILE_UNSUPPORTED)
    refuse_unknown(CameraSettings::of(Exif::read(file_.bytes)).camera());
  require(code);
  check_camera_is_known();
}

void RawFile::refuse(std::string_view why) const {
  throw Error(concat("cannot read ", file_.path, ": ", why));
}

void RawFile::refuse_unknown(const std::string& camera) const {
  refuse(concat("it is a camera RAW",
                camera.empty() ? " that is damaged, or else " : " from the " + camera + ", and ",
                libraw_name(), " does not know that camera or its compression; ", cure));
}

/// LibRaw opens a new model with guessed levels. It has the colours of any model whose name its own
/// starts with, and otherwise none.
void RawFile::check_camera_is_known() {
  const libraw_iparams_t& camera = imgdata.idata;
  if (camera.dng_version != 0 || camera.colors == 1 || is_listed(camera.normalized_model) ||
      is_listed(camera.model))
    return;
  const std::string name = concat(camera.make, ' ', camera.model);
  const auto& matrix = imgdata.color.rgb_cam;
  if (matrix[0][0] == 1 && matrix[1][1] == 1 && matrix[2][2] == 1) refuse_unknown(name);
  doubt_ =
      concat(file_.path, ": ", libraw_name(), " does not list the ", name,
             ", so its colours and levels may be those of an earlier model; to be sure, ", cure);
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
  if (!doubt_.empty()) notices.push_back(doubt_);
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
