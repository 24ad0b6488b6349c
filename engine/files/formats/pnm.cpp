#include <charconv>

#include "core/text.h"
#include "engine/files/formats/reading.h"
#include "engine/files/formats/writing.h"

// libvips 8.14 fills a short file with black, takes a run of P1's digits for one number, and leaves
// a maxval such as 1023 unscaled, so these are read here.
namespace warplight {
namespace {

/// The numbers of a header, or of a plain file's samples.
class Numbers {
 public:
  explicit Numbers(InputFile file) : file_(std::move(file)) {}

  unsigned next(std::size_t most_digits = std::string_view::npos) {
    const std::string_view bytes = file_.bytes;
    while ((at_ = bytes.find_first_not_of(" \t\r\n\v\f", at_)) < bytes.size() && bytes[at_] == '#')
      at_ = bytes.find_first_of("\r\n", at_);
    require(at_ < bytes.size());
    const std::string_view rest = bytes.substr(at_, most_digits);
    unsigned number = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
    require(error == std::errc{});
    at_ += end - rest.begin();
    return number;
  }
  /// A binary file's samples, which follow one blank.
  [[nodiscard]] const std::uint8_t* raster(std::size_t bytes) const {
    require(at_ + bytes < file_.bytes.size());
    return reinterpret_cast<const std::uint8_t*>(file_.bytes.data()) + at_ + 1;
  }
  void require(bool holds) const {
    if (!holds) throw Error(concat("cannot read ", file_.path, ": it is cut short or damaged"));
  }

 private:
  InputFile file_;
  std::size_t at_ = 2;
};

template <class Sample>
void read_samples(Numbers numbers, char kind, unsigned white, const Rows& rows,
                  const std::stop_token& stop) {
  constexpr auto full = static_cast<unsigned>(full_scale(depth_of<Sample>));
  const std::size_t count = rows.row_bytes() / sizeof(Sample);
  const std::size_t row_bytes = kind == '4' ? divide_up<std::size_t>(count, 8) : rows.row_bytes();
  const std::uint8_t* in = kind >= '4' ? numbers.raster(row_bytes * rows.window.height) : nullptr;
  for (int y = 0; y < rows.window.height; ++y, in += in != nullptr ? row_bytes : 0) {
    throw_if_stopped(stop);
    auto* out = rows.at<Sample>(0, y);
    const auto fill = [&](auto sample) {
      for (std::size_t i = 0; i < count; ++i) out[i] = static_cast<Sample>(sample(i));
    };
    if (kind == '1' || kind == '4') {
      fill([&](std::size_t i) {
        const unsigned ink = in != nullptr ? in[i / 8] >> (7 - i % 8) & 1 : numbers.next(1);
        numbers.require(ink <= 1);
        return full * (1 - ink);
      });
      continue;
    }
    fill([&](std::size_t i) -> unsigned {
      if (in != nullptr) return sizeof(Sample) == 1 ? in[i] : in[2 * i] << 8 | in[2 * i + 1];
      const unsigned sample = numbers.next();
      numbers.require(sample <= white);
      return sample;
    });
    if (white != full)
      fill(
          [&](std::size_t i) { return stretched(std::min<unsigned>(out[i], white), white, full); });
  }
}

}  // namespace

OpenedImage open_pnm(const InputFile& file) {
  Numbers numbers(file);
  const char kind = file.bytes[1];
  const unsigned width = numbers.next();
  const unsigned height = numbers.next();
  const unsigned white = kind == '1' || kind == '4' ? 1 : numbers.next();
  numbers.require(width > 0 && height > 0 && white > 0 && white <= 65535);
  OpenedImage opened{{checked_size(width, height, file.path),
                      {white > 255 ? Depth::u16 : Depth::u8, kind == '3' || kind == '6', false}}};
  opened.decode = [=](const Rows& rows, std::vector<std::string>& /*notices*/,
                      const std::stop_token& stop) {
    (white > 255 ? read_samples<std::uint16_t> : read_samples<std::uint8_t>)(numbers, kind, white,
                                                                             rows, stop);
  };
  return opened;
}

void write_pnm(const Encoding& encoding, OutputFile& file) {
  const vips::VImage& pixels = encoding.pixels;
  const bool deep = pixels.format() == VIPS_FORMAT_USHORT;
  file.write(concat(pixels.bands() == 1 ? "P5\n" : "P6\n",
                    encoding.label.empty() ? "" : concat("# ", encoding.label, '\n'),
                    pixels.width(), " ", pixels.height(), deep ? "\n65535\n" : "\n255\n"));
  for_each_row(deep ? pixels.byteswap() : pixels, encoding.stop,
               [&](int /*y*/, std::string_view row) { file.write(row); });
}

}  // namespace warplight
