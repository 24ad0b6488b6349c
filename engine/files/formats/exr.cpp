#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include <cstring>
#include <map>
#include <span>
#include <utility>

#include "core/text.h"
#include "engine/files/formats/reading.h"
#include "engine/files/metadata/binary.h"
#include "engine/files/metadata/exif.h"

// libvips reads only R, G, B and A of the data window, as half floats, so OpenEXR is asked
// directly.
namespace warplight {
namespace {

class MemoryStream : public Imf::IStream {
 public:
  explicit MemoryStream(const InputFile& file)
      : Imf::IStream(file.path.c_str()), bytes_(file.bytes) {}

  bool read(char* to, int count) override {
    const std::string_view part = part_of(bytes_, at_, count);
    if (std::cmp_not_equal(part.size(), count)) throw Iex::InputExc("it ends early");
    std::ranges::copy(part, to);
    at_ += count;
    return at_ < bytes_.size();
  }
  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t place) override { at_ = place; }

 private:
  std::string_view bytes_;
  std::uint64_t at_ = 0;
};

/// The channels that make the picture.
struct Layer {
  int part = 0;
  int rank = 0;                           ///< The highest is read.
  std::vector<std::string> colours = {};  ///< One or three. A missing one is empty, and reads as 0.
  std::string alpha = {};
  bool is_light = true;     ///< Depths, normals and masks are data, and get no curve.
  bool has_chroma = false;  ///< It is luminance, with two colour differences at a lower resolution.
};

/// A layer's channels, by the last part of their names in lower case.
using Names = std::map<std::string, std::string>;

Layer layer_of(const std::string& prefix, const Names& names) {
  const auto named = [&](const std::string& word) {
    const auto found = names.contains(word) ? names.find(word) : names.find(word.substr(0, 1));
    return found == names.end() ? std::string() : found->second;
  };
  const std::vector<std::string> rgb = {named("red"), named("green"), named("blue")};
  const std::vector<std::string> xyz = {named("x"), named("y"), named("z")};
  const auto present = [](const std::vector<std::string>& channels) {
    return 3 - std::ranges::count(channels, "");
  };
  const std::string title = lower_case(prefix);
  const int favoured = title.empty() ? 2
                       : title == "rgba" || title == "rgb" || title == "c" ||
                               contains(title, "beauty") || contains(title, "combined")
                           ? 1
                           : 0;
  if (present(rgb) > 1) return {.rank = 30 + favoured, .colours = rgb, .alpha = named("alpha")};
  if (present(xyz) == 3) return {.rank = 10 + favoured, .colours = xyz, .is_light = false};
  if (prefix.empty() && names.contains("y") && names.contains("ry")) {
    return {.rank = 30 + favoured,
            .colours = {named("y"), named("ry"), names.contains("by") ? names.at("by") : ""},
            .alpha = named("alpha"),
            .has_chroma = true};
  }
  const std::string gray = names.contains("y") ? named("y") : join(rgb, "");
  if (!gray.empty()) return {.rank = 20 + favoured, .colours = {gray}, .alpha = named("alpha")};
  const auto other = std::ranges::find_if(
      names, [&](const auto& entry) { return entry.second != named("alpha"); });
  return {.rank = 1 + favoured,
          .colours = {(other != names.end() ? other : names.begin())->second},
          .is_light = false};
}

Layer best_layer(const Imf::MultiPartInputFile& file) {
  Layer best;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::Header& header = file.header(part);
    std::map<std::string, Names> layers;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      const std::string name = channel.name();
      const std::size_t last = name.rfind('.') + 1;
      layers[name.substr(0, std::max<std::size_t>(last, 1) - 1)][lower_case(name.substr(last))] =
          name;
    }
    for (const auto& [prefix, names] : layers) {
      Layer layer = layer_of(prefix, names);
      layer.part = part;
      // Some renderers keep the picture's alpha outside its layer.
      if (layer.alpha.empty() && layer.is_light && header.channels().findChannel("A") != nullptr)
        layer.alpha.push_back('A');
      if (layer.rank > best.rank) best = layer;
    }
  }
  return best;
}

std::vector<std::string> left_out(const Imf::MultiPartInputFile& file, const Layer& layer) {
  std::vector<std::string> names;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::ChannelList& channels = file.header(part).channels();
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
      const bool used =
          part == layer.part &&
          (channel.name() == layer.alpha || std::ranges::count(layer.colours, channel.name()) > 0);
      if (!used) names.emplace_back(channel.name());
    }
  }
  return names;
}

Rect rect_of(const Imath::Box2i& box) {
  return Rect::between(box.min.x, box.min.y, box.max.x + 1, box.max.y + 1);
}

/// Fills a band of the data window with RGBA floats.
using ReadBand = std::function<void(Rect band, std::vector<Pixel>& pixels)>;

/// The picture is the display window. It is black, or clear, where the data window does not reach.
void read_window(const Imf::Header& header, const ReadBand& read, const Rows& rows,
                 const std::stop_token& stop) {
  const Rect display = rect_of(header.displayWindow());
  const Rect data = rect_of(header.dataWindow());
  const Rect shown = data.overlap(display);
  std::memset(rows.data, 0, rows.bytes());
  if (shown.size().area() == 0) return;
  std::vector<Pixel> pixels;
  constexpr std::int64_t pixels_at_once = 1 << 20;
  for (const Rect band :
       strips_of({data.x, shown.y, data.width, shown.height},
                 divide_up(std::int64_t{data.width} * shown.height, pixels_at_once))) {
    throw_if_stopped(stop);
    pixels.assign(band.size().area(), {});
    read(band, pixels);
    for_each_pixel(band.overlap(shown), [&](int x, int y) {
      const Pixel pixel = pixels[std::int64_t{y - band.y} * band.width + (x - band.x)];
      store_pixel(rows, x - display.x, y - display.y,
                  rows.shape.format.colour ? pixel : pixel.with_gray(pixel.r));
    });
  }
}

void decode(const InputFile& input, const Layer& layer, const Rows& rows,
            const std::stop_token& stop) {
  MemoryStream stream(input);
  if (layer.has_chroma) {
    Imf::RgbaInputFile file(stream);
    const auto read = [&](Rect band, std::vector<Pixel>& pixels) {
      std::vector<Imf::Rgba> halves(pixels.size());
      file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), {band.x, band.y}, band.width), 1,
                          band.width);
      file.readPixels(band.y, band.bottom() - 1);
      std::ranges::transform(halves, pixels.begin(), [](const Imf::Rgba& from) {
        return Pixel{from.r, from.g, from.b, from.a};
      });
    };
    return read_window(file.header(), read, rows, stop);
  }
  Imf::MultiPartInputFile file(stream);
  Imf::InputPart part(file, layer.part);
  const auto read = [&](Rect band, std::vector<Pixel>& pixels) {
    Imf::FrameBuffer buffer;
    const auto add = [&](const std::string& name, const float* first) {
      if (!name.empty())
        buffer.insert(name,
                      Imf::Slice::Make(Imf::FLOAT, first, {band.x, band.y}, band.width, band.height,
                                       sizeof(Pixel), sizeof(Pixel) * band.width));
    };
    const std::array firsts = {&pixels[0].r, &pixels[0].g, &pixels[0].b};
    for (std::size_t i = 0; i < layer.colours.size(); ++i) add(layer.colours[i], firsts.at(i));
    add(layer.alpha, &pixels[0].a);
    part.setFrameBuffer(buffer);
    part.readPixels(band.y, band.bottom() - 1);
  };
  read_window(part.header(), read, rows, stop);
}

void take_attributes(OpenedImage& opened, const std::string& path, const Imf::Header& header,
                     bool is_light) {
  Exif exif;
  if (Imf::hasOwner(header)) exif.main[Exif::copyright] = TiffField::text(Imf::owner(header));
  if (Imf::hasCapDate(header)) exif.main[Exif::date] = TiffField::text(Imf::capDate(header));
  opened.metadata.exif = exif.bytes();
  if (!is_light) return;
  opened.colours = ColourStatement::of_light(srgb_primaries);
  if (!Imf::hasChromaticities(header)) return;
  const Imf::Chromaticities& stated = Imf::chromaticities(header);
  const auto xy = [](const Imath::V2f& point) { return std::array<double, 2>{point.x, point.y}; };
  opened.state_colours(path, "chromaticities", [&] {
    return ColourStatement::of_light(
        {xy(stated.red), xy(stated.green), xy(stated.blue), xy(stated.white)});
  });
}

}  // namespace

OpenedImage open_exr(const InputFile& file) try {
  MemoryStream stream(file);
  const Imf::MultiPartInputFile parts(stream);
  const Layer layer = best_layer(parts);
  if (layer.colours.empty()) refuse_damaged(file.path, "it has no channels");
  const Imf::Header& header = parts.header(layer.part);
  const auto size_of = [&](const Imath::Box2i& box) {
    return checked_size(1. + box.max.x - box.min.x, 1. + box.max.y - box.min.y, file.path);
  };
  size_of(header.dataWindow());
  OpenedImage opened{{size_of(header.displayWindow()),
                      {Depth::f32, layer.colours.size() == 3, !layer.alpha.empty()}}};
  take_attributes(opened, file.path, header, layer.is_light);
  constexpr std::size_t most_named = 6;
  if (const std::vector<std::string> others = left_out(parts, layer); !others.empty()) {
    opened.notice(file.path,
                  concat("was read from ", join(layer.colours, ", "), ", and ",
                         counted(std::ssize(others), "other channel"), " left out: ",
                         join(std::span(others).first(std::min(others.size(), most_named)), ", "),
                         others.size() > most_named ? " and more" : ""));
  }
  opened.decode = [file, layer](const Rows& rows, std::vector<std::string>& /*notices*/,
                                const std::stop_token& stop) {
    try {
      decode(file, layer, rows, stop);
    } catch (const Iex::BaseExc& error) {
      refuse_damaged(file.path, error.what());
    }
    if (rows.shape.format.alpha) undo_associated_alpha(rows);
  };
  return opened;
} catch (const Iex::BaseExc& error) {
  refuse_damaged(file.path, error.what());
}

}  // namespace warplight
