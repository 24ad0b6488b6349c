#include "engine/files/metadata/iptc.h"

#include <set>

#include "core/image/geometry.h"
#include "engine/files/metadata/binary.h"

namespace warplight {
namespace {

constexpr std::string_view iptc_resource = "8BIM\x04\x04";

constexpr std::size_t head_bytes = 5;

struct Dataset {
  std::uint64_t number;
  std::string_view whole;
};

std::vector<Dataset> datasets_in(std::string_view rest) {
  constexpr std::uint64_t extended_length = 0x8000;
  std::vector<Dataset> datasets;
  while (rest.starts_with('\x1C')) {
    std::uint64_t length = read_whole(part_of(rest, 3, 2));
    if (length >= extended_length)
      length = length - extended_length +
               read_whole(
                   part_of(rest, head_bytes, std::min<std::uint64_t>(length - extended_length, 4)));
    datasets.push_back({read_whole(part_of(rest, 1, 2)), rest.substr(0, head_bytes + length)});
    rest = part_of(rest, head_bytes + length);
  }
  return datasets;
}

}  // namespace

void fill_from_iptc(Exif& exif, std::string_view datasets) {
  static const std::map<std::uint64_t, Exif::Tag> tags = {{0x205, Exif::title},
                                                          {0x237, Exif::date},
                                                          {0x250, Exif::artist},
                                                          {0x274, Exif::copyright},
                                                          {0x278, Exif::description}};
  for (const Dataset& dataset : datasets_in(datasets)) {
    if (tags.contains(dataset.number))
      exif.fill(tags.at(dataset.number), std::string(part_of(dataset.whole, head_bytes)));
  }
}

std::string iptc_in_resources(std::string_view resources) {
  while (resources.starts_with("8BIM")) {
    // A signature, a number, a counted name, a size and the data, with the name and data made even.
    const std::uint64_t size_at =
        6 + round_up<std::uint64_t>(1 + read_whole(part_of(resources, 6, 1)), 2);
    const std::uint64_t size = read_whole(part_of(resources, size_at, 4));
    if (resources.starts_with(iptc_resource))
      return std::string(part_of(resources, size_at + 4, size));
    resources = part_of(resources, size_at + 4 + size + size % 2);
  }
  return {};
}

std::string iptc_as_resources(const std::string& datasets) {
  return std::string(iptc_resource) + whole_bytes(datasets.size(), 6) + datasets +
         std::string(datasets.size() % 2, '\0');
}

bool clean_iptc(std::string& datasets, bool keep_private) {
  // Each is a record and a dataset. These are the place's code and name, the city, the place within
  // it, the province, and the country's code and name.
  static const std::set<std::uint64_t> locations = {0x21A, 0x21B, 0x25A, 0x25C,
                                                    0x25F, 0x264, 0x265};
  static const std::set<std::uint64_t> previews = {0x27D, 0x2C8, 0x2C9, 0x2CA};
  std::string kept;
  bool had_location = false;
  for (const Dataset& dataset : datasets_in(datasets)) {
    const bool is_secret = !keep_private && locations.contains(dataset.number);
    had_location |= is_secret;
    if (!is_secret && !previews.contains(dataset.number)) kept += dataset.whole;
  }
  datasets = kept;
  return had_location;
}

}  // namespace warplight
