#include "engine/files/metadata/exif.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "engine/files/metadata/binary.h"
#include "engine/reports/report_files.h"

namespace warplight {
namespace {

constexpr int photo_pointer = 0x8769;
constexpr int gps_pointer = 0x8825;
constexpr int interoperability_pointer = 0xA005;
constexpr int user_comment = 0x9286;
constexpr int colour_space = 0xA001;
constexpr int pixel_width = 0xA002;
constexpr int pixel_height = 0xA003;
constexpr int uncalibrated = 0xFFFF;
constexpr double mm_per_inch = 25.4;

/// The EXIF standard's own range, without what would be false or unsafe in an edited picture.
bool tells_of_the_photograph(int tag) {
  static const std::set<int> left_out = {
      0x830E,        0x83BB,      0x8480,
      0x8482,        0x85D8,      0x8649,
      0x8773,        0x87AF,      0x87B0,
      0x87B1,                              // GeoTIFF, IPTC, Photoshop and ICC
      0x9101,        0x9102,      0xA302,  // How the pixels were stored.
      0x9214,        0xA214,               // Where in them the subject was.
      0x927C,  // The maker's note, which hides previews and serial numbers, and cannot be moved.
      0xA500,  // The gamma.
      photo_pointer, gps_pointer, interoperability_pointer};
  return tag >= 0x8298 && tag <= 0xA4FF && !left_out.contains(tag);
}

/// A TIFF's page also holds its layout, and whatever any program has seen fit to add.
bool belongs_in_main(int tag) {
  constexpr int page_name = 285;
  constexpr int software = 305;
  constexpr int computer = 316;
  static const std::set<int> general = {
      Exif::title, Exif::description, Exif::make,   Exif::model, Exif::orientation, page_name,
      software,    Exif::date,        Exif::artist, computer,    Exif::copyright};
  // The rating, title, comment, author, keywords and subject.
  static const std::set<int> of_windows = {0x4746, 0x4749, 0x9C9B, 0x9C9C, 0x9C9D, 0x9C9E, 0x9C9F};
  // The exposure data and dates that TIFF/EP keeps here, and DNG's serial number.
  static const std::set<int> of_cameras = {0x829A, 0x829D, 0x8822, 0x8827,
                                           0x9003, 0x9004, 0x920A, 0xC62F};
  return general.contains(tag) || of_windows.contains(tag) || of_cameras.contains(tag);
}

/// ImageJ, OME and tifffile describe the shape of the array there, and trust it over the pixels'.
/// A picture that is made from a heat map is no longer a report, which a later one may replace.
bool describes_the_file(const std::string& text) {
  return text.starts_with(heat_map_label) || text.starts_with("ImageJ=") ||
         text.starts_with("{\"shape\"") || contains(text, "<OME");
}

}  // namespace

Exif Exif::read(std::string_view bytes) {
  const TiffStructure structure(bytes);
  const std::vector<std::uint64_t> pages = structure.pages();
  if (pages.empty()) return {};
  const TiffDirectory first = structure.directory(pages.front());
  Exif exif{first, structure.child(first, photo_pointer), structure.child(first, gps_pointer)};
  std::erase_if(exif.main, [](const auto& entry) {
    return !belongs_in_main(entry.first) ||
           (entry.first == description && describes_the_file(entry.second.bytes));
  });
  std::erase_if(exif.photo,
                [](const auto& entry) { return !tells_of_the_photograph(entry.first); });
  // A comment in UTF-16 follows the byte order of the block, though its type is plain bytes.
  const auto comment = exif.photo.find(user_comment);
  if (structure.is_big_endian() && comment != exif.photo.end() &&
      comment->second.bytes.starts_with("UNICODE")) {
    std::string& text = comment->second.bytes;
    for (std::size_t i = 8; i + 1 < text.size(); i += 2) std::swap(text[i], text[i + 1]);
  }
  return exif;
}

int Exif::turn() const {
  const double stated = number_in(main, orientation);
  return stated >= 1 && stated <= 8 ? static_cast<int>(stated) : 1;
}

bool Exif::remove_private() {
  // The image's own number, which many cameras derive from theirs, the body's, the lens's and
  // DNG's.
  constexpr std::array serial_numbers = {0xA420, 0xA431, 0xA435, 0xC62F};
  // Many cameras write the version of the GPS directory, and nothing in it.
  std::size_t removed = gps.size() - gps.count(0);
  gps.clear();
  for (const int tag : serial_numbers) removed += main.erase(tag) + photo.erase(tag);
  return removed > 0;
}

void Exif::describe(Size size, bool is_srgb) {
  main.erase(orientation);
  if (photo.empty()) return;
  photo[colour_space] = TiffField::of(TiffField::u16, {is_srgb ? 1U : uncalibrated});
  photo[pixel_width] = TiffField::of(TiffField::u32, {static_cast<std::uint64_t>(size.width)});
  photo[pixel_height] = TiffField::of(TiffField::u32, {static_cast<std::uint64_t>(size.height)});
}

Exif Exif::for_jpeg() const {
  constexpr int chroma_position = 0x0213;
  constexpr int components = 0x9101;
  Exif exif = *this;
  if (!main.contains(x_resolution)) add_resolution(exif.main, 72 / mm_per_inch, 72 / mm_per_inch);
  exif.main[chroma_position] = TiffField::of(TiffField::u16, {1});
  if (!photo.empty()) exif.photo[components] = {TiffField::undefined, {1, 2, 3, 0}};
  return exif;
}

Exif Exif::for_tiff() const {
  Exif exif = *this;
  for (const int tag : {pixel_width, pixel_height}) exif.photo.erase(tag);
  return exif;
}

void Exif::fill(Tag tag, std::string text) {
  // EXIF writes 2020:01:02 03:04:05, where others write 20200102 or 2020-01-02T03:04:05Z.
  std::string digits;
  std::ranges::copy_if(text, std::back_inserter(digits),
                       [](char sign) { return sign >= '0' && sign <= '9'; });
  if (tag == date && digits.size() >= 8 && text.starts_with(digits.substr(0, 4))) {
    digits.resize(14, '0');
    text = concat(digits.substr(0, 4), ':', digits.substr(4, 2), ':', digits.substr(6, 2), ' ',
                  digits.substr(8, 2), ':', digits.substr(10, 2), ':', digits.substr(12));
  }
  if (!text.empty()) main.try_emplace(tag, TiffField::text(text));
}

TiffDirectory Exif::linked(TiffDirectoryWriter& writer) const {
  TiffDirectory directory = main;
  if (!photo.empty()) directory[photo_pointer] = writer.add(photo);
  if (!gps.empty()) directory[gps_pointer] = writer.add(gps);
  return directory;
}

std::string Exif::bytes(std::size_t limit) const {
  if (empty()) return {};
  constexpr std::uint64_t header_bytes = 8;
  TiffDirectoryWriter writer(header_bytes, false);
  const TiffField page = writer.add(linked(writer));
  if (header_bytes + writer.bytes().size() <= limit) return writer.header(page) + writer.bytes();
  std::size_t longest = 0;
  for (const TiffDirectory* directory : {&main, &photo, &gps}) {
    for (const auto& [tag, field] : *directory) longest = std::max(longest, field.bytes.size());
  }
  Exif shorter = *this;
  for (TiffDirectory* directory : {&shorter.main, &shorter.photo, &shorter.gps}) {
    std::erase_if(*directory,
                  [&](const auto& entry) { return entry.second.bytes.size() == longest; });
  }
  return shorter.bytes(limit);
}

bool states_adobe_rgb(std::string_view exif) {
  const TiffStructure structure(exif);
  const std::vector<std::uint64_t> pages = structure.pages();
  if (pages.empty()) return false;
  const TiffDirectory photo = structure.child(structure.directory(pages.front()), photo_pointer);
  const double stated = number_in(photo, colour_space);
  // Some makers use 2, which the standard does not have.
  return stated == 2 ||
         (stated == uncalibrated &&
          structure.child(photo, interoperability_pointer)[1].bytes.starts_with("R03"));
}

void add_resolution(TiffDirectory& directory, double x_pixels_per_mm, double y_pixels_per_mm) {
  if (x_pixels_per_mm <= 0 || y_pixels_per_mm <= 0) return;
  const auto per_inch = [](double per_mm) {
    const std::uint64_t parts = per_mm < 1e5 ? 1000 : 1;
    const double count = std::min(per_mm * mm_per_inch * static_cast<double>(parts), 4e9);
    return TiffField::of(TiffField::rational,
                         {static_cast<std::uint64_t>(std::llround(count)), parts});
  };
  directory[Exif::x_resolution] = per_inch(x_pixels_per_mm);
  directory[Exif::y_resolution] = per_inch(y_pixels_per_mm);
  directory[Exif::resolution_unit] = TiffField::of(TiffField::u16, {2});
}

double pixels_per_mm(const TiffDirectory& directory, Exif::Tag tag) {
  const double unit = number_in(directory, Exif::resolution_unit, 2);
  return unit == 1 ? 0 : number_in(directory, tag) / (unit == 3 ? 10 : mm_per_inch);
}

}  // namespace warplight
