#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/image/image.h"

// Files as other programs write them, made through each format's own library.
namespace warplight {

/// One row of pixels.
struct MadeTiff {
  int width = 1;
  int bits = 8;
  int samples = 3;
  int photometric = 2;
  int sample_format = 1;
  std::vector<std::uint16_t> extras = {};
  std::map<int, int> numbers = {};
  std::map<int, std::string> texts = {};
  std::string row = {};
};

void write_tiff_pages(const std::string& path, const std::vector<MadeTiff>& pages);

template <class Sample>
std::string bytes_of(const std::vector<Sample>& samples) {
  return {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample)};
}

/// Float channels of one value each. A window is its left, top, right and bottom pixels.
void write_exr(const std::string& path, const std::map<std::string, float>& channels,
               std::array<int, 4> data = {}, std::array<int, 4> display = {});

/// 16×16 pixels of one value, without loss. Past 8 bits it is one sample, of gray.
struct MadeAvif {
  std::vector<int> samples;
  int bits = 8;
  int primaries = 1;
  int transfer = 13;
  bool premultiplied = false;
};

void write_avif_file(const std::string& path, const MadeAvif& avif);

using PngChunk = std::pair<std::string, std::string>;

/// With those chunks after its header.
std::string png_with(const std::string& png, const std::vector<PngChunk>& chunks);
PngChunk icc_chunk(const std::string& profile);

struct MadeJpeg {
  int quality = 90;
  int across = 2;  ///< The luma samples for each one of chroma.
  int down = 2;
  int restart_interval = 0;
  bool optimised = false;
  bool progressive = false;
  bool rgb = false;  ///< Stored without conversion to YCbCr.
};

/// Of 8-bit gray or RGB.
std::string jpeg_of(const Image& image, const MadeJpeg& jpeg = {});

/// An APP1 segment's EXIF, which holds only that.
std::string exif_with_orientation(int orientation);

/// With an application segment after its start.
std::string jpeg_with(const std::string& jpeg, int number, const std::string& segment);

}  // namespace warplight
