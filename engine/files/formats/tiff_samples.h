#pragma once

#include <tiffio.h>

#include "engine/files/formats/reading.h"

namespace warplight {

/// One page of a TIFF, through libtiff. It reads samples of any width and in any layout, and knows
/// nothing of what they mean.
class TiffSamples {
 public:
  TiffSamples(InputFile file, std::uint64_t page);

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  /// A field of one 16-bit number, or its default.
  [[nodiscard]] int field(std::uint32_t tag) const;
  [[nodiscard]] Size size() const;
  /// The depth that holds them: signed integers are shifted to unsigned, narrow ones are stretched
  /// to full scale, and those of more than 16 bits become float. An Error if there is none.
  [[nodiscard]] Depth depth() const;
  /// Whether a float holds less than the file does.
  [[nodiscard]] bool loses_precision() const;

  /// An Error if Deflate's checksums are wrong. libtiff stops once a strip is full, so it misses
  /// all damage that makes one longer.
  void verify(const std::stop_token& stop) const;
  /// Fills channel c of the rows from each pixel's sample `picks[c]`.
  void read(const Rows& rows, const std::vector<int>& picks, const std::stop_token& stop);
  /// The first thing that a codec warned of while it decoded.
  [[nodiscard]] const std::string& warning() const { return state_->warning; }

 private:
  /// libtiff calls back with its address, so it does not move.
  struct State {
    InputFile file;
    std::uint64_t at = 0;
    std::string error = {};
    std::string warning = {};
  };

  void require(bool succeeded) const;
  void unpack(const std::uint8_t* row, int plane, const std::vector<int>& picks,
              const Rows& to) const;

  std::unique_ptr<State> state_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace warplight
