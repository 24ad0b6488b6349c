#include "support/made_raws.h"

#include <libraw.h>

#include "core/error.h"
#include "core/image/colour_space.h"
#include "engine/colour/conversion.h"
#include "engine/files/metadata/binary.h"

namespace warplight {
namespace {

using Numbers = std::vector<std::uint64_t>;

int side_of(std::size_t cells) { return static_cast<int>(std::lround(std::sqrt(cells))); }

TiffField shorts(const Numbers& numbers) { return TiffField::of(TiffField::u16, numbers); }
TiffField longs(const Numbers& numbers) { return TiffField::of(TiffField::u32, numbers); }
Numbers pair_of(int a, int b) {
  return {static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b)};
}

TiffField fractions(const std::vector<double>& numbers, bool is_signed) {
  constexpr int parts = 100'000;
  constexpr std::uint16_t signed_rational = 10;
  TiffField field{is_signed ? signed_rational : std::uint16_t{TiffField::rational}};
  for (const double number : numbers)
    field.bytes +=
        whole_bytes(std::llround(number * parts), 4, false) + whole_bytes(parts, 4, false);
  return field;
}

/// The fields that say where and how an image is stored, by TIFF's numbers for them.
TiffDirectory stored(Size size, const Numbers& bits, std::uint64_t offset, std::uint64_t bytes) {
  const Numbers sides = pair_of(size.width, size.height);
  return {{256, longs({sides[0]})}, {257, longs({sides[1]})},     {258, shorts(bits)},
          {273, longs({offset})},   {277, shorts({bits.size()})}, {278, longs({sides[1]})},
          {279, longs({bytes})}};
}

TiffField colour_matrix(const MadeRaw& raw) {
  const Matrix3 xyz_to_srgb{
      {{{3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}}}};
  const Pixel gray = raw.neutral.g > 0 ? raw.neutral : MadeRaw().neutral;
  const Matrix3 matrix = Matrix3::diagonal(gray.r, gray.g, gray.b) * raw.from_srgb * xyz_to_srgb;
  std::vector<double> cells;
  for (const auto& row : matrix.rows) cells.insert(cells.end(), row.begin(), row.end());
  // A fourth colour, E, is a second green.
  if (contains(raw.pattern, "E"))
    cells.insert(cells.end(), matrix.rows[1].begin(), matrix.rows[1].end());
  return fractions(cells, true);
}

void add_dng_fields(const MadeRaw& raw, TiffDirectory& main) {
  const int side = side_of(raw.black.size());
  main[50706] = {TiffField::byte, {1, 4, 0, 0}};
  main[50713] = shorts(pair_of(side, side));
  Numbers levels;
  for (const int level : raw.black)
    levels.insert(levels.end(), raw.pattern == "rgb" ? 3 : 1, level);
  main[50714] = shorts(levels);
  main[50717] = shorts(Numbers(raw.pattern == "rgb" ? 3 : 1, raw.white));
  if (raw.crop.width > 0) {
    main[50719] = longs(pair_of(raw.crop.x, raw.crop.y));
    main[50720] = longs(pair_of(raw.crop.width, raw.crop.height));
  }
  if (raw.pattern == "gray") return;
  main[50721] = colour_matrix(raw);
  main[50778] = shorts({21});
  std::vector<double> neutral = {raw.neutral.r, raw.neutral.g, raw.neutral.b};
  if (contains(raw.pattern, "E")) {
    neutral.push_back(raw.neutral.g);
    main[50710] = {TiffField::byte, {0, 1, 2, 3}};
  }
  if (raw.neutral.g > 0) main[50728] = fractions(neutral, false);
}

}  // namespace

Image MadeRaw::values(Size size, const Scene& scene) const {
  const Image image({size, {Depth::u16, pattern == "rgb"}});
  const Pixel gray = neutral.g > 0 ? neutral : MadeRaw().neutral;
  const int side = side_of(pattern.size());
  const int blacks = side_of(black.size());
  const auto range = static_cast<float>(white - std::ranges::min(black));
  for_each_pixel(Rect::of(size), [&](int x, int y) {
    const auto value = [&, light = scene(x, y)](std::size_t colour) {
      const auto [r, g, b] = from_srgb.rows.at(colour);
      const double share =
          (r * light.r + g * light.g + b * light.b) * gray.channel(static_cast<int>(colour));
      return static_cast<float>(
          std::min<double>(black[y % blacks * blacks + x % blacks] + share * range, white));
    };
    const std::size_t filter = std::string_view("RGB").find(pattern[y % side * side + x % side]);
    store_pixel(image.rows(), x, y,
                pattern == "rgb" ? Pixel{value(0), value(1), value(2)}
                                 : Pixel{value(filter < 3 ? filter : 1)});
  });
  return image;
}

std::string MadeRaw::file_of(const Image& values) const {
  constexpr std::uint64_t header_bytes = 8;
  constexpr std::uint64_t directories_room = 4096;
  const Rows& rows = values.rows();
  const std::uint64_t start = header_bytes + directories_room;
  TiffDirectoryWriter writer(header_bytes, false);
  Exif exif;
  settings.fill(exif);
  TiffDirectory main = exif.linked(writer);
  main.merge(
      stored(rows.shape.size, Numbers(rows.channels, 16), start + preview.size(), rows.bytes()));
  const bool has_filters = pattern != "rgb" && pattern != "gray";
  main[254] = longs({0});
  main[259] = shorts({1});
  main[262] = shorts({has_filters ? 32803U : 34892U});
  main[274] = shorts({static_cast<std::uint64_t>(orientation)});
  if (has_filters) {
    main[33421] = shorts(pair_of(side_of(pattern.size()), side_of(pattern.size())));
    main[33422].type = TiffField::byte;
    for (const char colour : pattern)
      main[33422].bytes += static_cast<char>(std::string_view("RGBE").find(colour));
  }
  if (is_dng) add_dng_fields(*this, main);
  if (!preview.empty()) {
    const std::size_t frame = preview.find("\xFF\xC0");
    const auto side = [&](std::size_t at) {
      return static_cast<int>(read_whole(part_of(preview, frame + at, 2)));
    };
    TiffDirectory small = stored({side(7), side(5)}, {8, 8, 8}, start, preview.size());
    small.insert({{254, longs({1})}, {259, shorts({7})}, {262, shorts({6})}});
    main[330] = writer.add(small);
  }
  const TiffField page = writer.add(main);
  std::string bytes = writer.header(page) + writer.bytes();
  bytes.resize(start);
  return bytes.append(preview).append(rows.at<const char>(0, 0), rows.bytes());
}

MadeRaw::Scene light_of(const Image& picture, float gain) {
  const Image light = converted(picture, nullptr, Depth::f32);
  return [=, size = picture.shape().size](int x, int y) {
    return load_pixel(light.rows(), x % size.width, y % size.height).map([&](float value) {
      return gain * srgb_curve(value);
    });
  };
}

Image developed_by_libraw(const std::string& path, LibRawMethod method) {
  const auto raw = std::make_unique<LibRaw>();
  libraw_output_params_t& settings = raw->imgdata.params;
  settings.user_qual = static_cast<int>(method);
  settings.use_camera_wb = settings.no_auto_bright = 1;
  settings.gamm[0] = settings.gamm[1] = 1;
  settings.output_bps = 16;
  if (raw->open_file(path.c_str()) != 0 || raw->unpack() != 0 || raw->dcraw_process() != 0)
    throw Error("LibRaw cannot develop " + path);
  Size size;
  int colours = 0;
  int bits = 0;
  raw->get_mem_image_format(&size.width, &size.height, &colours, &bits);
  const Image image({size, {Depth::u16, colours > 1}});
  raw->copy_mem_image(image.rows().data, static_cast<int>(image.rows().pitch), 0);
  return image;
}

Pixel mean_of(const Image& image) {
  std::array<double, 3> sums{};
  for_each_pixel(image.shape().bounds(), [&](int x, int y) {
    const Pixel pixel = load_pixel(image.rows(), x, y);
    for (int colour = 0; colour < 3; ++colour) sums.at(colour) += pixel.channel(colour);
  });
  const double scale = image.shape().format.full() * static_cast<double>(image.shape().size.area());
  return {static_cast<float>(sums[0] / scale), static_cast<float>(sums[1] / scale),
          static_cast<float>(sums[2] / scale)};
}

}  // namespace warplight
