#include "engine/raw/recognition.h"

#include <glib.h>

#include <algorithm>
#include <memory>

#include "core/text.h"
#include "engine/files/metadata/binary.h"
#include "engine/files/metadata/tiff_structure.h"

namespace warplight {
namespace {

using namespace std::string_view_literals;

bool has_raw_signature(std::string_view bytes) {
  // Olympus, Panasonic, Fujifilm, Sigma, Minolta, Canon's later two and Phase One.
  constexpr std::array<std::pair<std::size_t, std::string_view>, 10> signatures = {
      {{0, "IIRO"},
       {0, "IIRS"},
       {0, "MMOR"},
       {0, "IIU\0"sv},
       {0, "FUJIFILMCCD"},
       {0, "FOVb"},
       {0, "\0MRM"sv},
       {4, "ftypcrx "},
       {0, "II*\0\x10\0\0\0CR\x02"sv},
       {8, "IIIICwaR"}}};
  return std::ranges::any_of(signatures, [&](const auto& each) {
    return part_of(bytes, each.first).starts_with(each.second);
  });
}

bool holds_sensor_values(const TiffDirectory& directory) {
  constexpr int compression = 259;
  constexpr int photometric = 262;
  constexpr int mosaic_pattern = 33422;
  constexpr std::array<double, 2> mosaic_or_linear_raw = {32803, 34892};
  // Sony's, Epson's, Samsung's, Nikon's, Kodak's and Pentax's.
  constexpr std::array<double, 6> makers_codecs = {32767, 32769, 32770, 34713, 65000, 65535};
  return directory.contains(mosaic_pattern) ||
         std::ranges::count(mosaic_or_linear_raw, number_in(directory, photometric)) > 0 ||
         std::ranges::count(makers_codecs, number_in(directory, compression)) > 0;
}

/// Those among its first pages and their children.
std::vector<TiffDirectory> directories_of_values(const TiffStructure& structure) {
  constexpr int sub_directories = 330;
  constexpr std::size_t most_looked_at = 8;
  std::vector<std::uint64_t> pages = structure.pages();
  if (pages.empty()) return {};
  pages.resize(std::min(pages.size(), most_looked_at));
  const TiffField children = structure.directory(pages.front())[sub_directories];
  for (std::size_t i = 0; i < std::min(children.count(), most_looked_at); ++i)
    pages.push_back(static_cast<std::uint64_t>(std::min(children.number(i), 1e18)));
  std::vector<TiffDirectory> found;
  for (const std::uint64_t page : pages) {
    if (TiffDirectory directory = structure.directory(page); holds_sensor_values(directory))
      found.push_back(std::move(directory));
  }
  return found;
}

}  // namespace

bool names_camera_raw(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return !extension.empty() && std::ranges::count(camera_raw_extensions, extension.substr(1)) > 0;
}

bool is_camera_raw(const std::filesystem::path& path, std::string_view bytes) {
  if (has_raw_signature(bytes) || is_crw(bytes)) return true;
  // A few makers keep the values where no tag points, and only the name tells.
  if (names_camera_raw(path) && (bytes.starts_with("II") || bytes.starts_with("MM"))) return true;
  return !directories_of_values(TiffStructure(bytes)).empty();
}

bool is_camera_raw(const std::filesystem::path& path) {
  // Opening a pipe would wait for its writer.
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) return false;
  const std::unique_ptr<GMappedFile, decltype(&g_mapped_file_unref)> file(
      g_mapped_file_new(path.c_str(), FALSE, nullptr), g_mapped_file_unref);
  return file && is_camera_raw(path, {g_mapped_file_get_contents(file.get()),
                                      g_mapped_file_get_length(file.get())});
}

bool is_crw(std::string_view bytes) { return part_of(bytes, 6).starts_with("HEAPCCDR"); }

Rect crop_of_dng(std::string_view bytes) {
  constexpr int image_width = 256;
  constexpr int crop_origin = 50719;
  constexpr int crop_size = 50720;
  constexpr int active_area = 50829;  // It starts with its top and its left.
  std::vector<TiffDirectory> found = directories_of_values(TiffStructure(bytes));
  if (found.empty()) return {};
  TiffDirectory& largest = *std::ranges::max_element(
      found, {}, [](const TiffDirectory& one) { return number_in(one, image_width); });
  const auto term = [&](int tag, std::size_t i) {
    return static_cast<int>(std::min(largest[tag].number(i), 1e6));
  };
  return {term(active_area, 1) + term(crop_origin, 0), term(active_area, 0) + term(crop_origin, 1),
          term(crop_size, 0), term(crop_size, 1)};
}

bool is_cut_short_dng(std::string_view bytes) {
  constexpr int dng_version = 50706;
  // Where its strips or its tiles start, and their lengths.
  constexpr std::array<std::pair<int, int>, 2> pieces = {{{273, 279}, {324, 325}}};
  const TiffStructure structure(bytes);
  const std::vector<std::uint64_t> pages = structure.pages();
  if (pages.empty() || !structure.directory(pages.front()).contains(dng_version)) return false;
  for (TiffDirectory& directory : directories_of_values(structure)) {
    for (const auto& [starts, lengths] : pieces) {
      for (std::size_t i = 0; i < directory[starts].count(); ++i) {
        if (directory[starts].number(i) + directory[lengths].number(i) >
            static_cast<double>(bytes.size()))
          return true;
      }
    }
  }
  return false;
}

}  // namespace warplight
