#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/image/rows.h"

namespace warplight {

/// Memory of any kind. Its last owner frees it, or gives it back to its pool.
using Buffer = std::shared_ptr<std::byte>;

/// Rows together with the memory that holds them, which may be a device's.
struct OwnedRows {
  Rows rows;
  Buffer buffer;
};

struct Sensor;

/// What a file said besides its pixels and their colours. Each block is empty if it had none.
struct Metadata {
  std::string exif;  ///< In TIFF's structure, from its byte-order mark on.
  std::string xmp;   ///< One packet, of any length.
  std::string iptc;  ///< Its datasets, without Photoshop's wrapping.
  double x_pixels_per_mm = 0;
  double y_pixels_per_mm = 0;
  bool lossless = false;  ///< It was stored without loss, in a format that also has a lossy mode.
  std::shared_ptr<const Sensor> sensor;  ///< For a camera RAW.
  std::vector<std::string> notices;      ///< What reading the file left out or changed.
};

/// A whole image in host memory, with packed pixels and no padding. Copies share their pixels.
class Image {
 public:
  Image() = default;
  /// The pixels are not initialised.
  explicit Image(const Shape& shape);
  /// Takes over `buffer`, which holds at least `bytes_of(shape)`.
  Image(const Shape& shape, Buffer buffer);

  static std::size_t bytes_of(const Shape& shape);

  [[nodiscard]] bool empty() const { return !owned_.buffer; }
  [[nodiscard]] const Shape& shape() const { return owned_.rows.shape; }
  [[nodiscard]] const Rows& rows() const { return owned_.rows; }
  [[nodiscard]] const OwnedRows& owned() const { return owned_; }

  std::shared_ptr<const Metadata> metadata;

 private:
  OwnedRows owned_;
};

Buffer allocate_host_memory(std::size_t bytes);

/// Packed rows for a window of an image, yet to be given their `data`.
Rows packed_rows(const Shape& shape, Rect window);

/// Copies the window of `to` from host rows of the same layout.
void copy_rows(const Rows& from, const Rows& to);

}  // namespace warplight
