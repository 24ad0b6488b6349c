#include "engine/files/raw_layout.h"

#include <cstring>
#include <regex>

#include "core/error.h"
#include "core/text.h"
#include "engine/files/image_file.h"

namespace warplight {
namespace {

constexpr Format gray{Depth::u8, false};
constexpr Format rgb{Depth::u8, true};
constexpr Format rgba{Depth::u8, true, true};

constexpr auto types = std::to_array<RawType>({{"gray", gray},
                                               {"rgb24", rgb},
                                               {"bgr24", rgb, true},
                                               {"rgba", rgba},
                                               {"bgra", rgba, true},
                                               {"gray16le", gray.at_depth(Depth::u16)},
                                               {"rgb48le", rgb.at_depth(Depth::u16)},
                                               {"rgba64le", rgba.at_depth(Depth::u16)},
                                               {"grayf32le", gray.at_depth(Depth::f32)},
                                               {"rgbf32le", rgb.at_depth(Depth::f32)},
                                               {"rgbaf32le", rgba.at_depth(Depth::f32)},
                                               {"nv12", gray, false, true},
                                               {"nv21", gray, false, true}});

std::optional<RawLayout>& stated_layout() {
  static std::optional<RawLayout> layout;
  return layout;
}

std::string extension_of(const std::filesystem::path& path) {
  const std::string dotted = lower_case(path.extension().string());
  return dotted.empty() ? dotted : dotted.substr(1);
}

const RawType* find_type(std::string_view typed) {
  const std::string name = lower_case(typed);
  const auto* found = std::ranges::find_if(
      types, [&](const RawType& type) { return type.name == name || type.name == name + "le"; });
  return found == types.end() ? nullptr : found;
}

}  // namespace

RawType RawType::named(std::string_view name) {
  if (const RawType* type = find_type(name)) return *type;
  std::vector<std::string_view> names(types.size());
  std::ranges::transform(types, names.begin(), &RawType::name);
  throw Error(concat(cite(name), " is not a type of pixel; choose ", alternatives(names)));
}

RawType RawType::of(Format format, bool blue_first) {
  const auto holds_it = [&](const RawType& type) {
    return type.format.depth == format.depth && type.format.channels() == format.channels();
  };
  const auto* first = std::ranges::find_if(types, holds_it);
  return blue_first && holds_it(first[1]) ? first[1] : *first;
}

RawLayout RawLayout::stated(std::string_view size, std::string_view type, std::size_t pitch) {
  RawLayout layout{typed_size(size, "1920x1080"), RawType::named(type), pitch};
  if (layout.type.has_chroma_rows && (layout.size.width % 2 != 0 || layout.size.height % 2 != 0))
    throw Error(
        concat(layout.text(), " has an odd side, and ", layout.type.name, " takes even ones"));
  if (pitch == 0) layout.pitch = layout.row_bytes();
  constexpr std::size_t largest_pitch = std::numeric_limits<int>::max();
  if (layout.pitch < layout.row_bytes() || layout.pitch > largest_pitch) {
    throw Error(concat("a pitch of ", pitch, " does not suit ", layout.text(), ", whose rows take ",
                       layout.row_bytes(), " bytes; give the bytes from one row to the next"));
  }
  return layout;
}

Shape RawLayout::shape() const {
  return {{size.width, type.has_chroma_rows ? size.height / 2 * 3 : size.height}, type.format};
}

std::size_t RawLayout::row_bytes() const {
  return packed_rows(shape(), shape().bounds()).row_bytes();
}

std::string RawLayout::text() const { return concat(to_text(size), " ", type.name); }

std::size_t RawLayout::frames_in(std::size_t bytes, const std::string& path) const {
  // The very last row need not have its gap.
  const std::size_t frames = (bytes + pitch - row_bytes()) / frame_bytes();
  if (frames > 0 && bytes <= frames * frame_bytes()) return frames;
  const std::size_t rows = shape().size.height;
  const bool suggests_pitch = bytes % rows == 0 && bytes / rows > row_bytes() && frames < 2;
  throw Error(concat("cannot read ", path, ": it has ", bytes, " bytes, and a frame of ", text(),
                     " takes ", frame_bytes(),
                     "; it is truncated, or its size, type or pitch is another",
                     suggests_pitch ? concat(", such as a pitch of ", bytes / rows) : ""));
}

void RawLayout::unpack(const std::byte* frame, const Rows& rows) const {
  for (int y = 0; y < rows.window.height && frame != rows.data; ++y)
    std::memcpy(rows.at(0, y), frame + y * pitch, rows.row_bytes());
  if (type.blue_first) swap_red_and_blue(rows);
}

void swap_red_and_blue(const Rows& rows) {
  const std::size_t step = rows.channels;
  for (std::byte *pixel = rows.data, *end = pixel + rows.bytes(); pixel != end; pixel += step)
    std::swap(pixel[0], pixel[2]);
}

bool names_raw_file(const std::filesystem::path& path) {
  return extension_of(path) == "raw" || extension_of(path) == "bin";
}

std::optional<RawLayout> layout_named_in(const std::filesystem::path& path) {
  static const std::regex ending(R"((\d+x\d+)[_.-]([a-z0-9]+)(?:[_.-]pitch(\d{1,10}))?$)");
  const std::string stem = lower_case(path.stem().string());
  std::smatch parts;
  if (!std::regex_search(stem, parts, ending) || find_type(parts.str(2)) == nullptr)
    return std::nullopt;
  return RawLayout::stated(parts.str(1), parts.str(2),
                           parts[3].matched ? std::stoull(parts.str(3)) : 0);
}

std::optional<RawLayout> raw_layout_of(const std::filesystem::path& path) {
  if (path.string().starts_with(sample_prefix)) return std::nullopt;
  if (std::ranges::count(readable_extensions(), extension_of(path)) > 0) return std::nullopt;
  if (stated_layout()) return stated_layout();
  return layout_named_in(path);
}

bool has_blue_first(const std::filesystem::path& output, bool otherwise) {
  const std::optional<RawLayout> named = layout_named_in(output);
  return named ? named->type.blue_first : otherwise;
}

std::string stated_layout_text() {
  const std::optional<RawLayout>& layout = stated_layout();
  return layout ? concat(layout->text(), " ", layout->pitch, " ") : "";
}

void state_raw_layout(const RawLayout& layout) { stated_layout() = layout; }

}  // namespace warplight
