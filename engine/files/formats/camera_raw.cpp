#include <ctime>

#include "core/text.h"
#include "cpu/parallel.h"
#include "engine/files/metadata/camera.h"
#include "engine/raw/metering.h"
#include "engine/raw/recognition.h"
#include "engine/raw/unpacking.h"

namespace warplight {
namespace {

std::string date_of(const RawFile& raw) {
  const std::time_t stamp = raw.imgdata.other.timestamp;
  if (stamp <= 0) return {};
  // LibRaw takes a camera's clock for local time, but passes CRW's count of seconds on as it is.
  std::tm time{};
  (is_crw(raw.file().bytes) ? gmtime_r : localtime_r)(&stamp, &time);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y:%m:%d %H:%M:%S", &time)};
}

/// Those formats that are no TIFF keep it in their preview, or in a form that only LibRaw reads.
Exif exif_of(const RawFile& raw, const InputFile& preview) {
  Exif exif = Exif::read(raw.file().bytes);
  if (const Exif other = Exif::read(exif_in_jpeg(preview.bytes));
      other.photo.size() > exif.photo.size())
    exif = other;
  const libraw_data_t& data = raw.imgdata;
  const libraw_imgother_t& shot = data.other;
  const char* lens = data.lens.Lens[0] != '\0' ? data.lens.Lens : data.lens.makernotes.Lens;
  CameraSettings{data.idata.make, data.idata.model, lens,         date_of(raw),
                 shot.focal_len,  shot.aperture,    shot.shutter, shot.iso_speed}
      .fill(exif);
  exif.fill(Exif::artist, shot.artist);
  return exif;
}

/// Nothing, if there is no preview or it is damaged.
std::optional<double> gray_of_preview(const InputFile& preview) try {
  if (preview.bytes.empty()) return std::nullopt;
  const vips::VImage small =
      vips_header(preview, "jpegload_source", vips::VImage::option()->set("shrink", 8))
          .colourspace(VIPS_INTERPRETATION_B_W);
  const Rect part = metered_part({small.width(), small.height()});
  double sum = 0;
  for_each_row(small.crop(part.x, part.y, part.width, part.height), {},
               [&](int /*y*/, std::string_view row) {
                 for (const unsigned char level : row) sum += level;
               });
  return sum / 255 / static_cast<double>(part.size().area());
} catch (const vips::VError&) {
  vips_error_clear();
  return std::nullopt;
}

/// The file in LibRaw until its values have been read, and then those.
class CameraRaw {
 public:
  explicit CameraRaw(const InputFile& file)
      : raw_(std::make_unique<RawFile>(file)), unpacking_(*raw_), preview_(raw_->preview()) {}

  [[nodiscard]] OpenedImage header() const {
    OpenedImage opened{unpacking_.shape()};
    const libraw_iparams_t& camera = raw_->imgdata.idata;
    opened.metadata.exif = exif_of(*raw_, preview_).bytes();
    if (camera.xmpdata != nullptr)
      opened.metadata.xmp.assign(camera.xmpdata, strnlen(camera.xmpdata, camera.xmplen));
    opened.metadata.sensor = std::make_shared<const Sensor>(unpacking_.sensor());
    opened.working_bytes = unpacking_.working_bytes() + Image::bytes_of(opened.shape);
    return opened;
  }

  /// Nothing, if it has none.
  [[nodiscard]] std::optional<OpenedImage> preview() const {
    if (!preview_.bytes.starts_with("\xFF\xD8")) return std::nullopt;
    // By LibRaw's number for each way to turn.
    constexpr std::array orientations = {1, 2, 4, 3, 5, 8, 6, 7};
    OpenedImage opened = open_jpeg(preview_);
    opened.orientation = orientations.at(raw_->imgdata.sizes.flip & 7);
    return opened;
  }

  void unpack(Metadata& metadata, const std::stop_token& stop) {
    raw_->read_values(metadata.notices, stop);
    values_ = unpacking_.take_values(stop);
    const auto sensor = std::make_shared<Sensor>(unpacking_.sensor());
    metadata.sensor = sensor;
    values_.metadata = std::make_shared<const Metadata>(metadata);
    if (!unpacking_.has_white_balance()) sensor->as_shot = gray_world(values_);
    // Cameras meter middle gray at about a tenth of their range.
    constexpr double usual_brightness = 1.8;
    const double stated = raw_->imgdata.color.dng_levels.baseline_exposure;
    const std::optional<double> gray = gray_of_preview(preview_);
    take_vips_warnings();
    sensor->brightness = gray ? brightness_for(values_, *gray)
                              : sensor->brightness * usual_brightness *
                                    std::exp2(std::abs(stated) < 10 ? stated : 0);
    raw_->recycle();
  }

  [[nodiscard]] const Image& values() const { return values_; }

 private:
  std::unique_ptr<RawFile> raw_;
  Unpacking unpacking_;
  InputFile preview_;
  Image values_;
};

}  // namespace

OpenedImage open_camera_raw(const InputFile& file) {
  const auto raw = std::make_shared<CameraRaw>(file);
  if (file.enough_pixels > 0) {
    if (std::optional<OpenedImage> preview = raw->preview()) return std::move(*preview);
  }
  OpenedImage opened = raw->header();
  opened.unpack = std::bind_front(&CameraRaw::unpack, raw);
  opened.decode = [raw](const Rows& rows, std::vector<std::string>& /*notices*/,
                        const std::stop_token& stop) {
    for_each_band(strips_of(rows.window, 32), stop, [&](std::size_t /*index*/, Rect band) {
      copy_rows(raw->values().rows().part(band), rows.part(band));
    });
  };
  return opened;
}

}  // namespace warplight
