#include "engine/files/metadata/camera.h"

#include <cmath>

#include "core/text.h"

namespace warplight {
namespace {

constexpr int exposure_time = 0x829A;
constexpr int aperture = 0x829D;
constexpr int iso_speed = 0x8827;
constexpr int exif_version = 0x9000;
constexpr int date_taken = 0x9003;
constexpr int focal_mm = 0x920A;
constexpr int lens_model = 0xA434;
/// A shorter time is written as a fraction of a second.
constexpr double shortest_in_tenths = 0.3;

std::string text_in(const TiffDirectory& directory, int tag) {
  if (!directory.contains(tag)) return {};
  const std::string_view bytes = directory.at(tag).bytes;
  return std::string(trimmed(bytes.substr(0, bytes.find('\0'))));
}

std::string line_of(std::vector<std::string> parts) {
  std::erase(parts, "");
  return join(parts, " · ");
}

}  // namespace

CameraSettings CameraSettings::of(const Exif& exif) {
  // TIFF/EP keeps them in the main directory.
  const auto number = [&](int tag) {
    return number_in(exif.photo, tag, number_in(exif.main, tag));
  };
  return {text_in(exif.main, Exif::make),
          text_in(exif.main, Exif::model),
          text_in(exif.photo, lens_model),
          text_in(exif.photo, date_taken),
          number(focal_mm),
          number(aperture),
          number(exposure_time),
          number(iso_speed)};
}

void CameraSettings::fill(Exif& exif) const {
  exif.fill(Exif::make, make);
  exif.fill(Exif::model, model);
  exif.fill(Exif::date, taken);
  for (const auto& [tag, text] : {std::pair(lens_model, lens), {date_taken, taken}}) {
    if (!text.empty() && text_in(exif.photo, tag).empty()) exif.photo[tag] = TiffField::text(text);
  }
  const auto whole = [](double number) {
    return static_cast<std::uint64_t>(std::llround(std::clamp(number, 0., 4e9)));
  };
  const auto add = [&](int tag, double number, const TiffField& field) {
    if (number > 0 && std::isfinite(number)) exif.photo.try_emplace(tag, field);
  };
  const auto tenths = [&](double number) {
    return TiffField::of(TiffField::rational, {whole(10 * number), 10});
  };
  add(focal_mm, focal_length, tenths(focal_length));
  add(aperture, f_number, tenths(f_number));
  add(exposure_time, seconds,
      seconds < shortest_in_tenths ? TiffField::of(TiffField::rational, {1, whole(1 / seconds)})
                                   : tenths(seconds));
  add(iso_speed, iso, TiffField::of(TiffField::u16, {whole(std::min(iso, 65535.))}));
  if (!exif.photo.empty())
    exif.photo.try_emplace(exif_version, TiffField{TiffField::undefined, "0232"});
}

std::string CameraSettings::camera() const {
  // Some makers start the model with their name.
  return model.starts_with(make.substr(0, make.find(' ')))
             ? model
             : std::string(trimmed(concat(make, ' ', model)));
}

Shooting shooting_of(std::string_view exif) {
  const CameraSettings shot = CameraSettings::of(Exif::read(exif));
  const auto figure = [](const char* before, double number, const char* after) {
    return number > 0 && std::isfinite(number) ? concat(before, std::round(10 * number) / 10, after)
                                               : "";
  };
  const double seconds = shot.seconds;
  return {line_of({shot.camera(), shot.lens}),
          line_of({figure("", shot.focal_length, " mm"), figure("f/", shot.f_number, ""),
                   seconds > 0 && seconds < shortest_in_tenths
                       ? figure("1/", std::round(1 / seconds), " s")
                       : figure("", seconds, " s"),
                   figure("ISO ", shot.iso, "")})};
}

}  // namespace warplight
