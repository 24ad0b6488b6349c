#pragma once

#include <limits>

#include "engine/files/formats/writing.h"
#include "engine/files/image_file.h"

// What each format that is written can hold, and so what an image becomes in it.
namespace warplight {

enum class Colours { any, gray, rgb };
enum class Loss { never, optional, always };
enum class Holds { pixels_only, all_but_iptc, all };

struct FileFormat {
  std::string_view extension;
  void (*write)(const Encoding&, OutputFile&);
  Depth deepest = Depth::u8;
  Colours colours = Colours::any;
  bool alpha = true;
  Loss loss = Loss::never;
  Holds holds = Holds::all_but_iptc;
  int longest_side = std::numeric_limits<int>::max();
  /// What its encoder takes for each pixel, where it needs them all at once.
  std::size_t working_bytes = 0;

  /// It holds the result's numbers for a program, and no picture to show.
  [[nodiscard]] constexpr bool is_array() const { return write == write_npy || write == write_raw; }
  [[nodiscard]] constexpr FileFormat named(std::string_view other,
                                           Colours only = Colours::any) const {
    FileFormat copy = *this;
    copy.extension = other;
    copy.colours = only;
    return copy;
  }
};

/// By the extension. An Error lists those that can be written.
const FileFormat& format_of(const std::filesystem::path& path);

/// An Error unless such a file can hold such an image in the way that is asked for.
void check_holds(const FileFormat& file, const Shape& shape, const std::filesystem::path& path,
                 const SaveOptions& options);

const ColourSpace* space_to_store(Format result, const FileFormat& file,
                                  const SaveOptions& options);
/// A lossy AVIF has 10 bits even from 8, because its luma and chroma then round less.
Depth depth_to_store(Depth result, const FileFormat& file, const SaveOptions& options,
                     bool may_deepen);

}  // namespace warplight
