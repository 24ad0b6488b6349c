#include <filesystem>

#include "core/text.h"
#include "engine/files/formats/reading.h"
#include "engine/files/metadata/binary.h"
#include "engine/files/metadata/tiff_structure.h"

namespace warplight {
namespace {

using namespace std::string_view_literals;

bool has_raw_signature(std::string_view bytes) {
  // Olympus, Panasonic, Fujifilm, Sigma, Minolta, Canon's three and Phase One.
  constexpr std::array<std::pair<std::size_t, std::string_view>, 11> signatures = {
      {{0, "IIRO"},
       {0, "IIRS"},
       {0, "MMOR"},
       {0, "IIU\0"sv},
       {0, "FUJIFILMCCD"},
       {0, "FOVb"},
       {0, "\0MRM"sv},
       {6, "HEAPCCDR"},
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

}  // namespace

bool is_camera_raw(const InputFile& file) {
  if (has_raw_signature(file.bytes)) return true;
  const TiffStructure structure(file.bytes);
  std::vector<std::uint64_t> pages = structure.pages();
  if (pages.empty()) return false;
  // A few makers keep the values where no tag points, and only the name tells.
  constexpr std::array extensions = {".3fr", ".arw", ".cr2", ".dcr", ".dng", ".erf",
                                     ".fff", ".iiq", ".k25", ".kdc", ".mef", ".mos",
                                     ".nef", ".nrw", ".pef", ".sr2", ".srf", ".srw"};
  if (std::ranges::count(extensions,
                         lower_case(std::filesystem::path(file.path).extension().string())) > 0)
    return true;
  constexpr int sub_directories = 330;
  constexpr std::size_t most_looked_at = 8;
  pages.resize(std::min(pages.size(), most_looked_at));
  const TiffField children = structure.directory(pages.front())[sub_directories];
  for (std::size_t i = 0; i < std::min(children.count(), most_looked_at); ++i)
    pages.push_back(static_cast<std::uint64_t>(std::min(children.number(i), 1e18)));
  return std::ranges::any_of(
      pages, [&](std::uint64_t page) { return holds_sensor_values(structure.directory(page)); });
}

}  // namespace warplight
