#pragma once

#include "core/image/format.h"
#include "engine/files/metadata/tiff_structure.h"

namespace warplight {

/// What EXIF says of a photograph. It has no thumbnail, and nothing about how pixels are stored.
struct Exif {
  enum Tag {
    title = 269,
    description = 270,
    make = 271,
    model = 272,
    orientation = 274,
    x_resolution = 282,
    y_resolution = 283,
    resolution_unit = 296,
    date = 306,
    artist = 315,
    copyright = 33432
  };

  /// From an EXIF block, or from the first page of a TIFF file.
  static Exif read(std::string_view bytes);

  [[nodiscard]] bool empty() const { return main.empty() && photo.empty() && gps.empty(); }
  /// From 1 to 8.
  [[nodiscard]] int turn() const;
  /// Takes out the location and serial numbers, and returns whether there were any.
  bool remove_private();
  /// From another kind of metadata, unless the text is empty or the field is there.
  void fill(Tag tag, std::string text);
  /// Makes it true of an upright picture of this size.
  void describe(Size size, bool is_srgb);

  /// With the fields that the standard asks for in a JPEG, or without those that it bars from a
  /// TIFF.
  [[nodiscard]] Exif for_jpeg() const;
  [[nodiscard]] Exif for_tiff() const;

  /// Adds its other directories to a file, and returns the main one with its pointers to them.
  [[nodiscard]] TiffDirectory linked(TiffDirectoryWriter& writer) const;
  /// As a block. Its longest fields are left out until it is no longer than `limit`.
  [[nodiscard]] std::string bytes(std::size_t limit = std::string::npos) const;

  TiffDirectory main;
  TiffDirectory photo;
  TiffDirectory gps;
};

/// Cameras say so by DCF's convention, and embed no profile.
bool states_adobe_rgb(std::string_view exif);

/// Adds the fields that state a resolution, if there is one.
void add_resolution(TiffDirectory& directory, double x_pixels_per_mm, double y_pixels_per_mm);
/// From `x_resolution` or `y_resolution`. It is 0 if there is none.
double pixels_per_mm(const TiffDirectory& directory, Exif::Tag tag);

}  // namespace warplight
