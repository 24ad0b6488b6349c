#include "engine/files/formats/tiff_samples.h"

#include <half.h>
#include <oneapi/tbb/parallel_for_each.h>
#define ZLIB_CONST
#include <zlib.h>

#include <cstring>

#include "core/text.h"
#include "engine/files/metadata/binary.h"
#include "engine/run/host_memory.h"

namespace warplight {
namespace {

/// Keeps the first message in the string that it is given, and tells libtiff that it is dealt with.
int keep_message(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format,
                 va_list values) {
  std::array<char, 200> text{};
  g_vsnprintf(text.data(), text.size(), format, values);
  if (auto* message = static_cast<std::string*>(kept); message->empty()) *message = text.data();
  return 1;
}

template <class Stored>
Stored stored_at(const std::uint8_t* row, std::size_t index) {
  Stored value;
  std::memcpy(&value, row + index * sizeof value, sizeof value);
  return value;
}

/// libtiff puts samples of whole bytes in this computer's order. Others are packed from the top
/// bit.
std::uint32_t bits_at(const std::uint8_t* row, std::size_t index, int bits) {
  if (bits == 8) return row[index];
  if (bits == 16) return stored_at<std::uint16_t>(row, index);
  const std::size_t first = index * bits;
  const std::size_t bytes = divide_up<std::size_t>(first % 8 + bits, 8);
  const std::uint64_t whole =
      read_whole({reinterpret_cast<const char*>(row) + first / 8, bytes}, bits % 8 != 0);
  return static_cast<std::uint32_t>(whole >> (8 * bytes - first % 8 - bits) &
                                    ((std::uint64_t{1} << bits) - 1));
}

float float_at(const std::uint8_t* row, std::size_t index, int bits) {
  if (bits == 32) return stored_at<float>(row, index);
  if (bits == 16) return Imath::half(Imath::half::FromBits, stored_at<std::uint16_t>(row, index));
  // A no-data value near the largest double stays a number.
  const auto value = stored_at<double>(row, index);
  constexpr double largest = std::numeric_limits<float>::max();
  return static_cast<float>(std::isfinite(value) ? std::clamp(value, -largest, largest) : value);
}

/// Whether the stream ends, with the right checksum, before it has given far more than `bytes`.
bool inflates(std::string_view packed, std::size_t bytes) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  std::array<Bytef, 1 << 16> unused;
  int status = Z_OK;
  while (status == Z_OK && stream.total_out <= 2 * bytes + unused.size()) {
    stream.avail_in = std::min(packed.size() - stream.total_in, unused.size());
    stream.next_out = unused.data();
    stream.avail_out = unused.size();
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END;
}

}  // namespace

TiffSamples::TiffSamples(InputFile file, std::uint64_t page)
    : state_(std::make_unique<State>(State{std::move(file)})) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &state_->error);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, &state_->warning);
  static constexpr auto own = [](thandle_t handle) -> State& {
    return *static_cast<State*>(handle);
  };
  const auto read = [](thandle_t handle, void* to, tmsize_t count) {
    const std::string_view part = part_of(own(handle).file.bytes, own(handle).at, count);
    std::ranges::copy(part, static_cast<char*>(to));
    own(handle).at += part.size();
    return static_cast<tmsize_t>(part.size());
  };
  const auto length = [](thandle_t handle) -> toff_t { return own(handle).file.bytes.size(); };
  const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
    return own(handle).at = offset + (from == SEEK_SET   ? 0
                                      : from == SEEK_CUR ? own(handle).at
                                                         : own(handle).file.bytes.size());
  };
  const auto map = [](thandle_t handle, void** start, toff_t* size) {
    *start = const_cast<char*>(own(handle).file.bytes.data());
    *size = own(handle).file.bytes.size();
    return 1;
  };
  tiff_.reset(TIFFClientOpenExt(
      "TIFF", "r", state_.get(), read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; },
      seek, [](thandle_t) { return 0; }, length, map, [](thandle_t, void*, toff_t) {},
      options.get()));
  require(tiff_ && (TIFFCurrentDirOffset(get()) == page || TIFFSetSubDirectory(get(), page) != 0));
  // So far libtiff has spoken only of tags, most of which are merely unknown to it.
  state_->error.clear();
  state_->warning.clear();
}

void TiffSamples::require(bool succeeded) const {
  if (!succeeded)
    refuse_damaged(state_->file.path,
                   state_->error.empty() ? "its pixels cannot be decoded" : state_->error);
}

int TiffSamples::field(std::uint32_t tag) const {
  std::uint16_t value = 0;
  TIFFGetFieldDefaulted(get(), tag, &value);
  return value;
}

Size TiffSamples::size() const {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  TIFFGetField(get(), TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(get(), TIFFTAG_IMAGELENGTH, &height);
  require(width > 0 && height > 0);
  return checked_size(width, height, state_->file.path);
}

Depth TiffSamples::depth() const {
  const int bits = field(TIFFTAG_BITSPERSAMPLE);
  const int kind = field(TIFFTAG_SAMPLEFORMAT);
  if (kind == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64)) return Depth::f32;
  if ((kind == SAMPLEFORMAT_UINT || kind == SAMPLEFORMAT_INT || kind == SAMPLEFORMAT_VOID) &&
      bits >= 1 && bits <= 32) {
    return bits <= 8 ? Depth::u8 : bits <= 16 ? Depth::u16 : Depth::f32;
  }
  throw Error(concat("cannot read ", state_->file.path, ": ", bits, "-bit ",
                     kind == SAMPLEFORMAT_IEEEFP ? "floats"
                     : kind > SAMPLEFORMAT_VOID  ? "complex numbers"
                                                 : "integers",
                     " are not supported; save it as a 16-bit or 32-bit float TIFF"));
}

bool TiffSamples::loses_precision() const {
  return field(TIFFTAG_BITSPERSAMPLE) >
         (field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP ? 32 : 24);
}

void TiffSamples::unpack(const std::uint8_t* row, int plane, const std::vector<int>& picks,
                         const Rows& to) const {
  const int bits = field(TIFFTAG_BITSPERSAMPLE);
  const int kind = field(TIFFTAG_SAMPLEFORMAT);
  const bool planar = field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const std::size_t stride = planar ? 1 : field(TIFFTAG_SAMPLESPERPIXEL);
  const Depth depth = to.shape.format.depth;
  const bool same_samples = bits == 8 * sample_bytes(depth) &&
                            kind == (depth == Depth::f32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  if (same_samples && picks.size() == stride && picks.back() + 1 == to.channels &&
      (!planar || plane == picks[0])) {
    std::memcpy(to.data, row, to.row_bytes());
    return;
  }
  const auto largest = static_cast<std::uint32_t>((std::uint64_t{1} << std::min(bits, 32)) - 1);
  const std::uint32_t sign = kind == SAMPLEFORMAT_INT ? largest / 2 + 1 : 0;
  with_sample_type(depth, [&]<class Sample>() {
    const auto sample = [&](std::size_t index) -> Sample {
      if constexpr (std::is_integral_v<Sample>) {
        const std::uint32_t value = bits_at(row, index, bits) ^ sign;
        return bits == 8 * sizeof(Sample)
                   ? value
                   : stretched(value, largest, std::numeric_limits<Sample>::max());
      } else {
        return kind == SAMPLEFORMAT_IEEEFP
                   ? float_at(row, index, bits)
                   : static_cast<float>(static_cast<double>(bits_at(row, index, bits) ^ sign) /
                                        largest);
      }
    };
    for (std::size_t c = 0; c < picks.size(); ++c) {
      if (planar && picks[c] != plane) continue;
      auto* out = reinterpret_cast<Sample*>(to.data) + c;
      for (int x = 0; x < to.window.width; ++x)
        out[x * picks.size()] = sample(x * stride + (planar ? 0 : picks[c]));
    }
  });
}

void TiffSamples::verify(const std::stop_token& stop) const {
  const int compression = field(TIFFTAG_COMPRESSION);
  if ((compression != COMPRESSION_ADOBE_DEFLATE && compression != COMPRESSION_DEFLATE) ||
      field(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB)
    return;
  const bool tiled = TIFFIsTiled(get()) != 0;
  const std::size_t bytes = tiled ? TIFFTileSize(get()) : TIFFStripSize(get());
  std::vector<std::string_view> blocks(tiled ? TIFFNumberOfTiles(get())
                                             : TIFFNumberOfStrips(get()));
  for (std::uint32_t i = 0; i < blocks.size(); ++i)
    blocks[i] = part_of(state_->file.bytes, TIFFGetStrileOffset(get(), i),
                        TIFFGetStrileByteCount(get(), i));
  tbb::parallel_for_each(blocks, [&](std::string_view block) {
    throw_if_stopped(stop);
    if (!inflates(block, bytes))
      refuse_damaged(state_->file.path, "its pixels fail their checksum");
  });
}

void TiffSamples::read(const Rows& rows, const std::vector<int>& picks,
                       const std::stop_token& stop) {
  // A block is a tile or a strip. A strip too large to hold twice is taken a row at a time.
  constexpr tmsize_t largest_strip = 64 << 20;
  const bool tiled = TIFFIsTiled(get()) != 0;
  const bool by_rows = !tiled && TIFFStripSize(get()) > largest_strip;
  auto width = static_cast<std::uint32_t>(rows.window.width);
  std::uint32_t height = 1;
  if (tiled) TIFFGetField(get(), TIFFTAG_TILEWIDTH, &width);
  if (!by_rows)
    TIFFGetFieldDefaulted(get(), tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
  const Size block =
      checked_size(width, tiled ? height : std::min<std::uint32_t>(height, rows.window.height),
                   "a tile of " + state_->file.path);
  const tmsize_t pitch = tiled ? TIFFTileRowSize(get()) : TIFFScanlineSize(get());
  const bool planar = field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const std::int64_t row_bits = std::int64_t{block.width} * field(TIFFTAG_BITSPERSAMPLE) *
                                (planar ? 1 : field(TIFFTAG_SAMPLESPERPIXEL));
  require(block.area() > 0 && 8 * pitch >= row_bits);
  const tmsize_t size = pitch * block.height;
  check_fits_in_memory(size, "a tile of " + state_->file.path);
  const Buffer memory = allocate_host_memory(size);
  auto* bytes = reinterpret_cast<std::uint8_t*>(memory.get());
  for (int plane = 0; plane <= (planar ? std::ranges::max(picks) : 0); ++plane) {
    for_each_pixel(
        {0, 0, divide_up(rows.window.width, block.width),
         divide_up(rows.window.height, block.height)},
        [&](int column, int row) {
          throw_if_stopped(stop);
          const Rect area = rows.window.overlap(
              {column * block.width, row * block.height, block.width, block.height});
          const tmsize_t got =
              tiled ? TIFFReadEncodedTile(get(), TIFFComputeTile(get(), area.x, area.y, 0, plane),
                                          bytes, size)
              : by_rows ? TIFFReadScanline(get(), bytes, area.y, plane) * pitch
                        : TIFFReadEncodedStrip(get(), TIFFComputeStrip(get(), area.y, plane), bytes,
                                               size);
          require(got >= pitch * area.height && state_->error.empty());
          for (int y = area.y; y < area.bottom(); ++y)
            unpack(bytes + (y - area.y) * pitch, plane, picks,
                   rows.part({area.x, y, area.width, 1}));
        });
  }
}

}  // namespace warplight
