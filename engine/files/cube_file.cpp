#include "engine/files/cube_file.h"

#include "core/error.h"
#include "core/text.h"
#include "engine/files/file_bytes.h"

namespace warplight {
namespace {

using Words = std::vector<std::string_view>;

Words words_of(std::string_view line) {
  Words words;
  for (line = trimmed(line.substr(0, line.find('#'))); !line.empty();
       line = trimmed(line.substr(words.back().size()))) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
  }
  return words;
}

class CubeParser {
 public:
  void line(const Words& words) {
    const std::string keyword = lower_case(words.front());
    if (keyword == "title") return;
    if (keyword == "lut_1d_size") return size(numbers(words, 1, 1).r, 65536, false);
    if (keyword == "lut_3d_size") return size(numbers(words, 1, 1).r, 256, true);
    if (keyword == "domain_min") {
      cube_.domain_low = numbers(words, 1, 3);
    } else if (keyword == "domain_max") {
      cube_.domain_high = numbers(words, 1, 3);
    } else if (keyword == "lut_1d_input_range" || keyword == "lut_3d_input_range") {
      const Pixel ends = numbers(words, 1, 2);
      cube_.domain_low = ends.with_gray(ends.r);
      cube_.domain_high = ends.with_gray(ends.g);
    } else if (keyword.starts_with("lut_")) {
      throw Error(
          concat(cite(words.front()),
                 " is not supported; a table has a size, and may have a title and a domain"));
    } else {
      entry(numbers(words, 0, 3));
    }
  }

  FileContent finish() {
    if (cube_.image.empty())
      throw Error("it has no LUT_1D_SIZE or LUT_3D_SIZE, so it is not a .cube table");
    if (entries_ != wanted())
      throw Error(concat("it has ", entries_, " entries, and its size calls for ", wanted()));
    for (int channel = 0; channel < 3; ++channel) {
      if (cube_.domain_high.channel(channel) <= cube_.domain_low.channel(channel)) {
        throw Error("its domain is empty; DOMAIN_MAX must be above DOMAIN_MIN");
      }
    }
    return cube_;
  }

 private:
  /// The line's `count` numbers from word `first` on.
  static Pixel numbers(const Words& words, std::size_t first, std::size_t count) {
    std::array<float, 3> values{};
    for (std::size_t i = first; i < words.size(); ++i) {
      const std::optional<double> number = read_number(words[i]);
      if (!number || std::abs(*number) > 1e30) {
        const bool comma = words[i].find(',') != std::string_view::npos;
        throw Error(concat(cite(words[i]), " is not a number",
                           comma ? "; a .cube file has decimal points, and no comma" : ""));
      }
      if (i - first < count) values.at(i - first) = static_cast<float>(*number);
    }
    if (words.size() != first + count)
      throw Error(concat("it has ", words.size() - first, " numbers, and should have ", count));
    return {values[0], values[1], values[2]};
  }

  void size(float points, int most, bool three_dimensions) {
    if (!cube_.image.empty()) throw Error("a second table begins; a file may hold one, 1D or 3D");
    if (points < 2 || points > static_cast<float>(most) || points != std::floor(points)) {
      throw Error(concat("the size is ", points, "; it must be a whole number from 2 to ", most));
    }
    const auto side = static_cast<int>(points);
    cube_.image =
        Image({{3 * side, three_dimensions ? side * side : 1}, {Depth::f32, false, false}});
  }

  void entry(Pixel colour) {
    if (cube_.image.empty()) throw Error("an entry comes before LUT_1D_SIZE or LUT_3D_SIZE");
    if (entries_ == wanted())
      throw Error(concat("there are more than the ", wanted(), " entries that its size calls for"));
    store_samples(cube_.image.rows().at<float>(0, 0) + 3 * entries_++, 3, colour);
  }

  [[nodiscard]] std::int64_t wanted() const { return cube_.image.shape().size.area() / 3; }

  FileContent cube_;
  std::int64_t entries_ = 0;
};

}  // namespace

FileContent parse_cube(std::string_view text) {
  text = plain_text(text, "it");
  CubeParser parser;
  for (int line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    try {
      if (const Words words = words_of(text.substr(0, end)); !words.empty()) parser.line(words);
    } catch (const Error& error) {
      throw Error(concat("line ", line, ": ", error.what()));
    }
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return parser.finish();
}

FileContent load_cube(const std::filesystem::path& path) {
  constexpr std::size_t most_bytes = 1'000'000'000;
  const std::string text = read_file(path, most_bytes);
  try {
    return parse_cube(text);
  } catch (const Error& error) {
    throw Error(concat(path.string(), ": ", error.what()));
  }
}

}  // namespace warplight
