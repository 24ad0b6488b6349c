// NumPy's format: a Python dictionary that gives the type, the order and the shape, and then the
// elements.

#include <Imath/half.h>

#include <cstring>
#include <regex>
#include <utility>

#include "core/text.h"
#include "engine/files/formats/reading.h"
#include "engine/files/formats/writing.h"

namespace warplight {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

[[noreturn]] void refuse(const InputFile& file, std::string_view cause) {
  throw Error(concat("cannot read ", file.path, ": ", cause));
}

template <class Number>
float number_at(const char* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return static_cast<float>(number);
}

struct Element {
  std::string_view code;
  std::string_view name;
  Depth depth;
  float (*read)(const char* bytes);
  bool is_exact = true;  ///< It is read as the very image that a user would expect.

  [[nodiscard]] std::size_t bytes() const { return code[1] - '0'; }
};

/// The first three are Warplight's own depths.
constexpr auto elements = std::to_array<Element>(
    {{"u1", "uint8", Depth::u8, number_at<std::uint8_t>},
     {"u2", "uint16", Depth::u16, number_at<std::uint16_t>},
     {"f4", "float32", Depth::f32, number_at<float>},
     {"b1", "bool", Depth::u8, [](const char* byte) { return *byte != 0 ? 255.F : 0.F; }},
     {"f2", "float16", Depth::f32,
      [](const char* bytes) {
        return imath_half_to_float(static_cast<std::uint16_t>(number_at<std::uint16_t>(bytes)));
      }},
     {"f8", "float64", Depth::f32, number_at<double>, false},
     {"i1", "int8", Depth::f32, number_at<std::int8_t>, false},
     {"i2", "int16", Depth::f32, number_at<std::int16_t>, false},
     {"i4", "int32", Depth::f32, number_at<std::int32_t>, false},
     {"i8", "int64", Depth::f32, number_at<std::int64_t>, false},
     {"u4", "uint32", Depth::f32, number_at<std::uint32_t>, false},
     {"u8", "uint64", Depth::f32, number_at<std::uint64_t>, false}});

struct Axis {
  double length = 1;
  std::size_t stride = 0;  ///< In bytes.
};

struct Array {
  const Element* element = nullptr;
  bool is_big_endian = false;
  std::vector<Axis> axes;
  std::string shape;  ///< As its header has it.
  std::string_view data;
};

void check_is_npy(const InputFile& file) {
  if (file.bytes.starts_with(magic)) return;
  if (file.bytes.starts_with('\x80'))
    refuse(file, "it is a Python pickle, which could run code; save the array with numpy.save");
  if (file.bytes.starts_with("PK"))
    refuse(file, "it is an .npz archive; save one of its arrays with numpy.save");
  refuse(file, magic.starts_with(file.bytes) ? "it is truncated within its header"
                                             : "it does not start as a NumPy .npy does");
}

/// The dictionary, and what follows it.
std::array<std::string_view, 2> parts_of(const InputFile& file) {
  constexpr std::size_t longest = 4096;
  check_is_npy(file);
  const std::string_view bytes = file.bytes;
  const std::size_t length_at = magic.size() + 2;
  const std::size_t start =
      length_at + (bytes.size() > magic.size() && bytes[magic.size()] == 1 ? 2 : 4);
  std::uint32_t length = 0;
  if (bytes.size() >= start) std::memcpy(&length, &bytes[length_at], start - length_at);
  if (bytes.size() < start + length) refuse(file, "it is truncated within its header");
  return {bytes.substr(start, std::min<std::size_t>(length, longest)),
          bytes.substr(start + length)};
}

Array array_of(const InputFile& file) {
  const auto [dictionary, data] = parts_of(file);
  const std::string header(dictionary);
  const auto entry = [&](std::string_view key, std::string_view pattern) {
    std::smatch found;
    if (!std::regex_search(header, found, std::regex(concat("['\"]", key, "['\"] *: *", pattern))))
      refuse_damaged(file.path, concat("its header has no ", key));
    return found.str(1);
  };
  const std::string type = entry("descr", R"(['"]?([^'",]{1,16}))");
  if (contains(header, "|O"))
    refuse(file,
           "it holds pickled Python objects, which could run code; save an array of numbers, such "
           "as float32");
  const auto* element = std::ranges::find(elements, type.substr(1), &Element::code);
  if (element == elements.end())
    refuse(file, concat("its elements are ", type.starts_with('[') ? "records" : cite(type),
                        "; save it as uint8, uint16 or float32"));
  Array array{element, type.starts_with('>'), {}, entry("shape", R"(\(([0-9L, ]{0,200})\))"), data};
  for (const std::string_view part : split(array.shape, ',')) {
    const std::string_view digits = trimmed(part.substr(0, part.find('L')));
    if (!digits.empty()) array.axes.push_back({read_number(digits).value_or(0)});
  }
  const bool is_fortran = entry("fortran_order", "(True|False)") == "True";
  auto bytes = static_cast<double>(element->bytes());
  for (std::size_t i = 0; i < array.axes.size() && bytes <= static_cast<double>(data.size()); ++i) {
    Axis& axis = array.axes[is_fortran ? i : array.axes.size() - 1 - i];
    axis.stride = static_cast<std::size_t>(bytes);
    bytes *= axis.length;
  }
  if (bytes > static_cast<double>(data.size())) {
    refuse(file, concat("it is truncated: ", data.size(), " bytes are too few for (", array.shape,
                        ") of ", element->name));
  }
  return array;
}

/// Down, across and through the channels.
std::array<Axis, 3> image_axes(const Array& array, const InputFile& file) {
  constexpr double most_channels = 4;
  std::span<const Axis> axes = array.axes;
  if (axes.size() == 4 && axes[0].length == 1) axes = axes.subspan(1);
  const bool is_empty = std::ranges::count(axes, 0., &Axis::length) > 0;
  if (!is_empty && axes.size() == 2) return {axes[0], axes[1], {}};
  if (!is_empty && axes.size() == 3 && axes[2].length <= most_channels)
    return {axes[0], axes[1], axes[2]};
  if (!is_empty && axes.size() == 3 && axes[0].length <= most_channels)
    return {axes[1], axes[2], axes[0]};
  refuse(file,
         concat("its shape is (", array.shape,
                "), and one image is (height, width), with 1 to 4 channels after or before those"));
}

void read_row(const Array& array, const std::array<Axis, 3>& axes, const Rows& rows, int y) {
  const Element& element = *array.element;
  const char* row = array.data.data() + y * axes[0].stride;
  const auto channels = static_cast<int>(axes[2].length);
  const bool is_packed = std::cmp_equal(axes[1].stride, rows.pixel_bytes()) &&
                         channels == rows.channels &&
                         (channels == 1 || axes[2].stride == element.bytes());
  if (is_packed && &element == &elements.at(static_cast<std::size_t>(element.depth)) &&
      !array.is_big_endian) {
    std::memcpy(rows.at(0, y), row, rows.row_bytes());
    return;
  }
  for (int x = 0; x < rows.window.width; ++x, row += axes[1].stride) {
    const auto sample = [&](int channel) {
      const char* stored = row + channel * axes[2].stride;
      std::array<char, sizeof(double)> turned{};
      if (array.is_big_endian) std::reverse_copy(stored, stored + element.bytes(), turned.begin());
      return element.read(array.is_big_endian ? turned.data() : stored);
    };
    const Pixel gray = Pixel{.a = sample(channels - 1)}.with_gray(sample(0));
    store_pixel(rows, x, y, channels < 3 ? gray : Pixel{gray.r, sample(1), sample(2), gray.a});
  }
}

void check_is_picture(const Element& element, const Rows& rows, const InputFile& file,
                      std::vector<std::string>& notices) {
  const Format format = rows.shape.format;
  if (format.depth != Depth::f32 || (element.is_exact && format.planes() != 2)) return;
  bool passes_white = false;
  bool is_alpha = true;
  for_each_pixel(rows.window, [&](int x, int y) {
    const Pixel pixel = load_pixel(rows, x, y);
    passes_white |= std::max({pixel.r, pixel.g, pixel.b}) > 1;
    is_alpha &= pixel.a >= 0 && pixel.a <= 1;
  });
  if (format.planes() == 2 && !is_alpha)
    refuse(file,
           "two channels are gray and alpha, and its second lies outside 0 to 1; save each channel "
           "as an array of its own");
  if (passes_white && !element.is_exact) {
    notices.push_back(concat(file.path, " holds ", element.name,
                             " above 1, which is white in the float32 that it was read as; if its "
                             "white is 255, save it as uint8"));
  }
}

}  // namespace

OpenedImage open_npy(const InputFile& file) {
  const Array array = array_of(file);
  const std::array<Axis, 3> axes = image_axes(array, file);
  const auto channels = static_cast<int>(axes[2].length);
  OpenedImage opened{{checked_size(axes[1].length, axes[0].length, file.path),
                      {array.element->depth, channels >= 3, channels % 2 == 0}}};
  // The file is kept, since the array's bytes are its own.
  opened.decode = [array, axes, file](const Rows& rows, std::vector<std::string>& notices,
                                      const std::stop_token& stop) {
    for (int y = 0; y < rows.window.height; ++y) {
      throw_if_stopped(stop);
      read_row(array, axes, rows, y);
    }
    if (!file.as_numbers) check_is_picture(*array.element, rows, file, notices);
  };
  return opened;
}

void write_npy(const Encoding& encoding, OutputFile& file) {
  constexpr std::size_t alignment = 64;
  const auto [size, format] = encoding.image.shape;
  const std::string shape =
      encoding.planes > 0
          ? concat(encoding.planes, ", ", size.height / encoding.planes, ", ", size.width)
          : concat(size.height, ", ", size.width,
                   format.planes() > 1 ? concat(", ", format.planes()) : "");
  std::string header = concat("{'descr': '", format.depth == Depth::u8 ? '|' : '<',
                              elements.at(static_cast<std::size_t>(format.depth)).code,
                              "', 'fortran_order': False, 'shape': (", shape, "), }");
  const std::size_t start = magic.size() + 4;
  header.resize(round_up(start + header.size() + 1, alignment) - start - 1, ' ');
  file.write(concat(magic, '\1', '\0', static_cast<char>(header.size() + 1), '\0', header, '\n'));
  if (format.planes() == format.channels()) return write_raw(encoding, file);
  for_each_row(encoding.pixels, encoding.stop,
               [&](int /*y*/, std::string_view row) { file.write(row); });
}

}  // namespace warplight
