#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "core/image/image.h"

// Pixels with no header, as a program dumps them or as ffmpeg's rawvideo has them.
namespace warplight {

/// One of ffmpeg's pixel formats. Samples are little-endian.
struct RawType {
  /// An Error lists the names.
  static RawType named(std::string_view name);
  /// The one that holds such an image, with blue first if it can and that is asked for.
  static RawType of(Format format, bool blue_first = false);

  std::string_view name;
  Format format;
  bool blue_first = false;
  /// Chroma follows the luma, so it opens as gray of 3/2 the height.
  bool has_chroma_rows = false;
};

struct RawLayout {
  /// From what the user typed. A pitch of 0 leaves no gap between rows.
  static RawLayout stated(std::string_view size, std::string_view type, std::size_t pitch);

  [[nodiscard]] Shape shape() const;
  [[nodiscard]] std::size_t row_bytes() const;
  [[nodiscard]] std::size_t frame_bytes() const { return pitch * shape().size.height; }
  /// "1920×1080 rgb24".
  [[nodiscard]] std::string text() const;
  /// How many frames a file of that length holds. An Error if it ends within one.
  [[nodiscard]] std::size_t frames_in(std::size_t bytes, const std::string& path) const;
  /// Fills packed rows from one frame, whose bytes may be those very rows.
  void unpack(const std::byte* frame, const Rows& rows) const;

  Size size;
  RawType type;
  std::size_t pitch;
};

/// In place, for packed colour.
void swap_red_and_blue(const Rows& rows);

/// Whether the name ends as such a file's does: in .raw or .bin.
bool names_raw_file(const std::filesystem::path& path);

/// Nothing for the sample, or a file that ends as an image format's does. Any other has the stated
/// layout, or else one that its name ends in, as dump_640x480_rgb24.bin or
/// dump_640x480_gray_pitch704.bin does.
std::optional<RawLayout> raw_layout_of(const std::filesystem::path& path);

/// The one that the name ends in, if any.
std::optional<RawLayout> layout_named_in(const std::filesystem::path& path);
/// Whether that file or stream is to have blue first: as its name says, or else as `otherwise`
/// does.
bool has_blue_first(const std::filesystem::path& output, bool otherwise);

/// For the start of a program, before any file is read.
void state_raw_layout(const RawLayout& layout);
/// Empty if none was stated.
std::string stated_layout_text();

}  // namespace warplight
