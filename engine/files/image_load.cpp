#include <cmath>

#include "core/jpeg/codec.h"
#include "core/text.h"
#include "engine/files/file_bytes.h"
#include "engine/files/formats/jpeg_decoding.h"
#include "engine/files/image_file.h"
#include "engine/files/metadata/binary.h"
#include "engine/files/sample_image.h"
#include "engine/raw/recognition.h"
#include "engine/run/host_memory.h"

namespace warplight {
namespace {

using namespace std::string_view_literals;

Shape sample_shape(const std::string& source) {
  constexpr std::string_view float_suffix = ":float";
  std::string text = lower_case(source.substr(sample_prefix.size()));
  const bool is_float = text.ends_with(float_suffix);
  if (is_float) text.resize(text.size() - float_suffix.size());
  return {typed_size(text, "sample:6000x4000"), {is_float ? Depth::f32 : Depth::u8}};
}

InputFile mapped(const std::string& path, ImageReader::Reading reading) {
  check_readable(path);
  const vips::VSource source = vips::VSource::new_from_file(path.c_str());
  // Nothing shorter has a header, and an empty file cannot be mapped.
  if (vips_source_sniff(source.get_source(), raw_layout_of(path) ? 1 : 4) == nullptr)
    return {path, {}, {}};
  VipsBlob* blob = vips_source_map_blob(source.get_source());
  if (blob == nullptr) throw Error(concat("cannot read ", path, ": ", vips_cause()));
  return {path,
          {static_cast<const char*>(blob->area.data), blob->area.length},
          {blob, [](VipsBlob* done) { vips_area_unref(&done->area); }},
          reading == ImageReader::Reading::for_thumbnail ? 125
          : reading == ImageReader::Reading::for_preview ? 900
                                                         : 0,
          reading == ImageReader::Reading::as_stored};
}

/// Knows a file by its content, and gives it only to that format's reader.
OpenedImage open_image(const InputFile& file) {
  const std::string_view bytes = file.bytes;
  if (const std::optional<RawLayout> layout = raw_layout_of(file.path))
    return open_raw(file, *layout);
  if (bytes.starts_with("\x93NUMPY") || lower_case(file.path).ends_with(".npy"))
    return open_npy(file);
  if (is_camera_raw(file.path, bytes)) return open_camera_raw(file);
  if (bytes.starts_with("\xFF\xD8")) return open_jpeg(file);
  if (bytes.starts_with("\x89PNG")) return open_png(file);
  for (const std::string_view start : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (bytes.starts_with(start)) return open_tiff(file);
  }
  if (bytes.starts_with("RIFF") && part_of(bytes, 8, 4) == "WEBP") return open_webp(file);
  if (bytes.starts_with('P') && bytes[1] >= '1' && bytes[1] <= '6') return open_pnm(file);
  if (part_of(bytes, 4, 4) == "ftyp") return open_heif(file);
  if (bytes.starts_with("BM")) return open_bmp(file);
  if (bytes.starts_with("\x76\x2F\x31\x01")) return open_exr(file);
  if (std::error_code unknown; std::filesystem::file_size(file.path, unknown) == 0)
    throw Error(concat("cannot read ", file.path, ": it is empty, and so not an image"));
  throw Error(concat("cannot read ", file.path,
                     ": it is not an image in JPEG, PNG, TIFF, WebP, BMP, PNM, HEIF, AVIF, EXR or "
                     "NumPy's .npy, nor a camera RAW",
                     names_raw_file(file.path)
                         ? "; if it is bare pixels, give --size and --type, or end its name "
                           "as in _640x480_rgb24.bin"
                         : ""));
}

/// Those about metadata are left out, because Warplight reads that itself.
void add_vips_warnings(std::vector<std::string>& notices, const std::string& path) {
  for (const std::string& warning : take_vips_warnings()) {
    const std::string words = lower_case(warning);
    const auto mentions = [&](std::string_view topic) { return contains(words, topic); };
    if (std::ranges::none_of(
            std::array{"exif", "iccp", "chrm", "gama", "srgb", "txt", "text chunk", "tag "},
            mentions)) {
      notices.push_back(concat(path, " was read with a warning: ", trimmed(warning)));
    }
  }
}

void unpack(OpenedImage& file, const std::string& path, const std::stop_token& stop) {
  if (!file.unpack) return;
  check_room_for_codec(file.working_bytes, "reading " + path);
  file.unpack(file.metadata, stop);
  file.unpack = {};
  file.working_bytes = 0;
}

void turn_upright(const Rows& stored, int orientation, const Rows& upright,
                  const std::stop_token& stop) {
  vips::VImage image = vips_image_over(stored);
  image.set(VIPS_META_ORIENTATION, orientation);
  copy_pixels(image.autorot(), upright, stop);
}

}  // namespace

const std::vector<std::string_view>& readable_extensions() {
  static const std::vector<std::string_view> all = [] {
    std::vector<std::string_view> extensions = {"jpg",  "jpeg", "jpe",  "jfif", "png", "tif",
                                                "tiff", "webp", "bmp",  "pnm",  "ppm", "pgm",
                                                "pbm",  "heic", "heif", "avif", "exr", "npy"};
    extensions.insert(extensions.end(), camera_raw_extensions.begin(), camera_raw_extensions.end());
    return extensions;
  }();
  return all;
}

ImageReader::ImageReader(std::string source, Reading reading) : source_(std::move(source)) {
  if (source_.starts_with(sample_prefix)) {
    shape_ = sample_shape(source_);
    check_fits_in_memory(Image::bytes_of(shape_), source_);
    return;
  }
  start_vips();
  take_vips_warnings();
  try {
    opened_ = std::make_unique<OpenedImage>(open_image(mapped(source_, reading)));
  } catch (const vips::VError&) {
    refuse_damaged(source_, vips_cause());
  }
  OpenedImage& file = *opened_;
  add_vips_warnings(file.metadata.notices, source_);
  pages_ = file.pages;
  if (pages_ > 1)
    file.notice(source_, concat("has ", pages_, raw_layout_of(source_) ? " frames" : " pages",
                                ", and only the first was read"));
  if (reading == Reading::as_stored) file.colours = {};
  const Signal signal = file.colours.signal;
  if (signal == Signal::pq || signal == Signal::hlg) {
    file.notice(source_, concat("is HDR (", signal == Signal::pq ? "PQ" : "HLG",
                                "), and was decoded to float with ", reference_white,
                                " cd/m² as white; 8 and 16 bits clip what is brighter"));
  }
  const auto [size, format] = file.shape;
  const bool on_its_side = file.orientation > 4;
  shape_ = {on_its_side ? Size{size.height, size.width} : size,
            format.in_space(file.colours.space)
                .at_depth(signal == Signal::encoded ? format.depth : Depth::f32)};
  if (on_its_side) std::swap(file.metadata.x_pixels_per_mm, file.metadata.y_pixels_per_mm);
  if (file.orientation != 1) file.working_bytes += Image::bytes_of(shape_);
  if (shape_.format.depth != format.depth) file.working_bytes += Image::bytes_of(file.shape);
  check_fits_in_memory(Image::bytes_of(shape_) + file.working_bytes,
                       concat(source_, ", at ", to_text(shape_), ","));
}

ImageReader::~ImageReader() = default;

std::shared_ptr<const Metadata> ImageReader::metadata(const std::stop_token& stop) const {
  if (opened_) unpack(*opened_, source_, stop);
  return header();
}

std::shared_ptr<const Metadata> ImageReader::header() const {
  return opened_ ? std::make_shared<Metadata>(opened_->metadata) : nullptr;
}

bool ImageReader::suits_codec() const {
  return opened_ && opened_->colours.signal == Signal::encoded &&
         jpeg::Header::of(opened_->jpeg.bytes).has_value();
}

std::optional<CodedImage> ImageReader::coded() const {
  std::optional<jpeg::Scan> scan =
      suits_codec() ? jpeg::Scan::of(opened_->jpeg.bytes) : std::nullopt;
  if (!scan || scan->header.frame.size != opened_->shape.size) return std::nullopt;
  return CodedImage{std::move(*scan), shape_, opened_->orientation, metadata()};
}

Image ImageReader::decode_into(Image image, const std::stop_token& stop,
                               RowProgress* progress) try {
  if (source_.starts_with(sample_prefix)) {
    draw_sample(image.rows());
    if (progress != nullptr) progress->reach(shape_.size.height);
    return image;
  }
  const std::unique_ptr<OpenedImage> file = std::move(opened_);
  add_vips_warnings(file->metadata.notices, source_);
  unpack(*file, source_, stop);
  check_room_for_codec(file->working_bytes, "reading " + source_);
  const Image unturned = file->orientation == 1 ? image : Image({file->shape.size, shape_.format});
  const Image stored =
      file->shape.format.depth == shape_.format.depth ? unturned : Image(file->shape);
  if (!file->jpeg.bytes.empty()) {
    const bool is_final = file->orientation == 1 && file->colours.signal == Signal::encoded;
    decode_jpeg(file->jpeg, stored.rows(), file->metadata.notices, stop,
                is_final ? progress : nullptr);
  } else {
    file->decode(stored.rows(), file->metadata.notices, stop);
  }
  if (file->colours.signal != Signal::encoded)
    recode(file->colours.signal, stored.rows(), unturned.rows(), stop);
  if (file->orientation != 1) turn_upright(unturned.rows(), file->orientation, image.rows(), stop);
  add_vips_warnings(file->metadata.notices, source_);
  image.metadata = std::make_shared<Metadata>(std::move(file->metadata));
  if (progress != nullptr) progress->reach(shape_.size.height);
  return image;
} catch (const vips::VError&) {
  refuse_damaged(source_, vips_cause());
}

Image load_image(const std::string& source, const std::stop_token& stop) {
  ImageReader reader(source);
  return reader.decode_into(Image(reader.shape()), stop);
}

Image load_preview(const std::string& source, const std::stop_token& stop) try {
  if (!is_camera_raw(source)) return {};
  ImageReader reader(source, ImageReader::Reading::for_preview);
  return reader.shape().format.is_raw() ? Image() : reader.decode_into(Image(reader.shape()), stop);
} catch (const Error&) {
  return {};
}

std::vector<std::string> reading_notices(const Image& image) {
  return image.metadata ? image.metadata->notices : std::vector<std::string>();
}

}  // namespace warplight
