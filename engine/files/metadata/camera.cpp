#include "engine/files/metadata/camera.h"

#include <cmath>

#include "core/text.h"
#include "engine/files/metadata/exif.h"

namespace warplight {
namespace {

constexpr int exposure_time = 0x829A;
constexpr int f_number = 0x829D;
constexpr int iso_speed = 0x8827;
constexpr int focal_length = 0x920A;
constexpr int lens_model = 0xA434;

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

Shooting shooting_of(std::string_view exif) {
  const Exif fields = Exif::read(exif);
  const std::string make = text_in(fields.main, Exif::make);
  std::string camera = text_in(fields.main, Exif::model);
  // Some makers start the model with their name.
  if (!camera.starts_with(make.substr(0, make.find(' '))))
    camera = trimmed(concat(make, ' ', camera));
  const auto figure = [](const char* before, double number, const char* after) {
    return number > 0 && std::isfinite(number) ? concat(before, std::round(10 * number) / 10, after)
                                               : "";
  };
  const double seconds = number_in(fields.photo, exposure_time);
  return {line_of({camera, text_in(fields.photo, lens_model)}),
          line_of({figure("", number_in(fields.photo, focal_length), " mm"),
                   figure("f/", number_in(fields.photo, f_number), ""),
                   seconds > 0 && seconds < 0.3 ? figure("1/", std::round(1 / seconds), " s")
                                                : figure("", seconds, " s"),
                   figure("ISO ", number_in(fields.photo, iso_speed), "")})};
}

}  // namespace warplight
