#include "engine/plain_pnm.h"

#include <charconv>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace warplight {

vips::VImage read_plain_pnm(std::string_view bytes, const vips::VImage& header,
                            const std::string& path) {
  const auto require = [&](bool holds) {
    if (!holds) throw Error(concat("cannot read ", path, ": its samples are cut short or damaged"));
  };
  std::size_t at = 2;
  const auto next_number = [&](std::size_t most_digits = std::string_view::npos) {
    while ((at = bytes.find_first_not_of(" \t\r\n\v\f", at)) < bytes.size() && bytes[at] == '#') {
      at = bytes.find_first_of("\r\n", at);
    }
    require(at < bytes.size());
    const std::string_view rest = bytes.substr(at, most_digits);
    unsigned number = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
    require(error == std::errc{});
    at += end - rest.begin();
    return number;
  };
  const char kind = bytes.at(1);
  const bool is_bitmap = kind == '1' || kind == '4';
  const std::size_t width = next_number();
  const std::size_t height = next_number();
  const unsigned most = is_bitmap ? 1 : next_number();
  const std::size_t row_bytes = (width + 7) / 8;
  require(std::cmp_equal(width, header.width()) && std::cmp_equal(height, header.height()));
  require(most <= vips_image_get_format_max(header.format()) &&
          vips_format_sizeof(header.format()) <= 2);
  require(kind != '4' || at + row_bytes * height < bytes.size());

  vips::VImage image = header.new_from_image(std::vector<double>(header.bands())).copy_memory();
  if (!is_bitmap) image.set(pnm_white_field, static_cast<double>(most));
  VipsPel* const memory = image.get_image()->data;
  for (std::size_t i = 0; i < width * height * header.bands(); ++i) {
    const std::size_t x = i % width;
    unsigned sample = kind == '4'
                          ? (bytes[at + 1 + i / width * row_bytes + x / 8] >> (7 - x % 8)) & 1
                      : kind == '1' ? next_number(1)
                                    : next_number();
    require(sample <= most);
    if (is_bitmap) sample = 255 * (1 - sample);
    if (header.format() == VIPS_FORMAT_UCHAR) {
      memory[i] = sample;
    } else {
      reinterpret_cast<std::uint16_t*>(memory)[i] = sample;
    }
  }
  return image;
}

}  // namespace warplight
