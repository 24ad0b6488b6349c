#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/image/image.h"

namespace warplight {

class JpegCodec;
class RowProgress;
struct CodedImage;
struct OpenedImage;
struct Plan;
enum class Fusion;

constexpr std::string_view sample_prefix = "sample:";

/// Without their dots.
const std::vector<std::string_view>& readable_extensions();

/// libvips keeps one report of failures for all threads, so the cause that this names is certain
/// only if no other file was being read or written.
class CodecError : public Error {
 public:
  using Error::Error;
};

/// A file whose header has been read, or `sample:WIDTHxHEIGHT[:float]`. One past the limits is
/// refused.
class ImageReader {
 public:
  enum class Reading {
    picture,
    /// A large JPEG is read at down to an eighth of its size, which is several times quicker. A
    /// camera RAW gives the JPEG that it holds, if it has one.
    for_thumbnail,
    for_preview,  ///< The same, but large enough for a window.
    as_stored,    ///< The file's own numbers, as data: light and HDR signals are not recoded.
  };

  explicit ImageReader(std::string source, Reading reading = Reading::picture);
  ~ImageReader();

  /// Upright, and at the file's own depth. A camera RAW's is that of its values.
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] int pages() const { return pages_; }
  /// Without the notices that decoding may add. Only before that. It unpacks a camera RAW.
  [[nodiscard]] std::shared_ptr<const Metadata> metadata(const std::stop_token& stop = {}) const;
  /// The same at once, with levels and colours for a camera RAW that are only good for planning.
  [[nodiscard]] std::shared_ptr<const Metadata> header() const;

  /// Whether its header is that of a JPEG that a JpegCodec takes.
  [[nodiscard]] bool suits_codec() const;
  /// The file as such a codec takes it, if it does. It can still be decoded here afterwards.
  [[nodiscard]] std::optional<CodedImage> coded() const;

  /// Fills an image of that shape, and gives it the file's metadata. It can be done once. An
  /// upright JPEG reports its rows as they come, and any other file at the end.
  Image decode_into(Image image, const std::stop_token& stop = {}, RowProgress* progress = nullptr);

 private:
  std::string source_;
  Shape shape_;
  int pages_ = 1;
  std::unique_ptr<OpenedImage> opened_;
};

/// A camera RAW gives its values, for a chain to develop.
Image load_image(const std::string& source, const std::stop_token& stop = {});
/// The JPEG that a camera RAW holds. It is empty for any other file, or if it cannot be read.
Image load_preview(const std::string& source, const std::stop_token& stop = {});

/// What reading its file left out or changed, such as further pages.
std::vector<std::string> reading_notices(const Image& image);

/// Limits the threads that decode or encode one file, for as long as the result is kept.
[[nodiscard]] std::shared_ptr<void> limit_codec_threads(int threads);

/// The colour space that a file is written in.
enum class OutputColours { source, srgb, p3, adobe_rgb };

constexpr std::array<std::string_view, 4> output_colour_names = {"source", "srgb", "p3",
                                                                 "adobe-rgb"};

struct SaveOptions {
  static constexpr int usual_quality = 92;

  /// For JPEG, WebP and AVIF. Without one, a source that was a lossless WebP or AVIF stays
  /// lossless.
  std::optional<int> quality = {};
  bool strip_metadata = false;  ///< The profile goes too, so the colours become sRGB.
  bool keep_private = false;    ///< Keeps the location and serial numbers.
  std::optional<Depth> depth = {};
  OutputColours colours = OutputColours::source;
  /// The most that the file may take, in thousands of bytes. The quality is lowered until it fits.
  std::optional<int> max_kb = {};
  /// For an array: all of one channel comes before the next. `plan_for_file` then stacks them.
  bool planar = false;
  bool blue_first = false;  ///< For a raw file whose name states no type.
  int planes = 1;           ///< How many the image stacks, as `stacked_planes` says.
  std::string label = {};   ///< Written as the file's description.
  std::stop_token stop = {};
  /// Is shown the finished file before that replaces anything.
  std::function<void(const std::filesystem::path&)> before_replacing = {};
};

constexpr int longest_jpeg_side = 65500;

/// The extensions that can be written, without their dot.
std::vector<std::string_view> writable_extensions();

/// Whether such a file takes a quality.
bool is_lossy(std::string_view extension);

/// An Error unless `path` has such an extension and lies in a folder that exists.
void check_output_path(const std::filesystem::path& path);

/// The plan, going on to the colours and the depth that the file is to have, which `save_image`
/// would otherwise convert to on the CPU. An Error if the format cannot hold its result.
Plan plan_for_file(const Plan& plan, const std::filesystem::path& path, const SaveOptions& options,
                   Fusion fusion);

/// It is the same for every file, so a batch says it once.
constexpr std::string_view private_notice =
    "the location and serial numbers were left out; --keep-private keeps them";

/// Writes beside `path` and renames, so a failure leaves the old file whole. The extension picks
/// the format. Returns a notice for each thing that the format could not hold.
/// With `progress`, the image is still being filled, and each row is waited for.
std::vector<std::string> save_image(const Image& image, const std::filesystem::path& path,
                                    const SaveOptions& options = {},
                                    const RowProgress* progress = nullptr);

/// What `save_image` would write and return.
struct EncodedImage {
  std::string bytes;
  std::vector<std::string> notices;
};

EncodedImage encode_image(const Image& image, const std::filesystem::path& path,
                          const SaveOptions& options = {});

/// Whether a JpegCodec can make that file of such an image.
bool suits_codec(const Shape& shape, const std::filesystem::path& path, const SaveOptions& options);
/// The same bytes, from such an image in the codec's memory.
EncodedImage encode_image(JpegCodec& codec, const Rows& image,
                          const std::shared_ptr<const Metadata>& metadata,
                          const std::filesystem::path& path, const SaveOptions& options);

/// As safely as `save_image` writes.
void save_bytes(std::string_view bytes, const std::filesystem::path& path,
                const SaveOptions& options);

}  // namespace warplight
