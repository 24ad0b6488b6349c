// Runs Warplight's chains on images in your own memory. docs/library.md is its manual.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct CUstream_st;  // What a cudaStream_t points to.

namespace warplight {
class Runtime;
}

namespace wl {

/// Every failure. Its message is one line that says what is wrong, and what is allowed.
class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t { input, backend, memory };

  Error(const std::string& message, Kind kind) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

/// White is 255, 65535, or in floats 1.
enum class Type : std::uint8_t { uint8, uint16, float16, float32 };

constexpr std::ptrdiff_t bytes_of(Type type) {
  return type == Type::uint8 ? 1 : type == Type::float32 ? 4 : 2;
}

struct Shape {
  int width = 0;
  int height = 0;
  int channels = 1;  ///< Gray, gray with alpha, colour, or colour with alpha.
  Type type = Type::uint8;
};

/// The bytes from a sample to its neighbours. They may be negative.
struct Strides {
  std::ptrdiff_t row = 0;
  std::ptrdiff_t pixel = 0;
  std::ptrdiff_t channel = 0;
};

/// HWC. A pitch of 0 leaves no gap between the rows.
constexpr Strides interleaved(const Shape& shape, std::ptrdiff_t pitch = 0) {
  const std::ptrdiff_t pixel = shape.channels * bytes_of(shape.type);
  return {pitch != 0 ? pitch : shape.width * pixel, pixel, bytes_of(shape.type)};
}

/// CHW.
constexpr Strides planar(const Shape& shape) {
  const std::ptrdiff_t row = shape.width * bytes_of(shape.type);
  return {row, bytes_of(shape.type), row * shape.height};
}

/// Stands where a CUDA device's number would, for ordinary memory.
constexpr int host = -1;

/// Memory that stays yours. Nothing is read or written but its samples.
template <class Void>
struct BasicView {
  Void* data = nullptr;  ///< The first sample of the top left pixel.
  Shape shape;
  Strides strides = interleaved(shape);
  int device = host;

  operator BasicView<const void>() const {  // NOLINT(*-explicit-constructor)
    return {data, shape, strides, device};
  }
};
using View = BasicView<void>;
using ConstView = BasicView<const void>;

/// An interleaved image in host memory. Its copies share their pixels.
class Image {
 public:
  /// The pixels are not initialised.
  explicit Image(const Shape& shape);

  [[nodiscard]] const View& view() const { return view_; }

 private:
  std::shared_ptr<void> memory_;
  View view_;
};

enum class Order : std::uint8_t { rgb, bgr };

/// Reads any file that the program does, upright, in sRGB and at its own depth. A camera RAW is
/// developed, to 16 bits.
Image read(const std::filesystem::path& path);
/// The extension picks the format. A failure leaves any old file whole.
void write(const std::filesystem::path& path, const ConstView& image, Order order = Order::rgb);

/// For host memory, `automatic` is whichever of `cuda` and `cpu` is estimated to be faster.
enum class Backend : std::uint8_t { automatic, cuda, cpu, reference };

struct Options {
  Backend backend = Backend::automatic;
  Order order = Order::rgb;  ///< Of the colour images that go in and come out.
  /// Work on device memory is queued here, and the call waits only as the manual says.
  CUstream_st* stream = nullptr;
  /// What the chain reads as `@NAME`, by those names. They lie where the input does.
  std::map<std::string, ConstView> images = {};
};

/// What a step such as `components` or `measure` gives.
struct Table {
  int step = 0;  ///< From 1.
  std::string operation;
  std::string name;  ///< The step's `as`, if it has one.
  std::vector<std::string> columns;
  std::vector<double> cells;          ///< Row by row.
  std::vector<std::string> channels;  ///< Where each row is of one channel, their names.
};

/// Threads may share one. It keeps its plans and its working memory, so keep it between calls.
class Chain {
 public:
  /// Any code in the text runs, as if it had been typed. It reads the files that steps name.
  explicit Chain(std::string_view text);
  /// An Error if the file holds or names code, unless you trust that.
  static Chain load(const std::filesystem::path& path, bool trust = false);
  static Chain preset(std::string_view name);

  Chain(Chain&& other) noexcept;
  Chain& operator=(Chain&& other) noexcept;
  ~Chain();

  /// With every value spelled out, and a step on each line.
  [[nodiscard]] std::string text() const;
  /// `parameter` is STEP.NAME, where STEP is a number from 1, an operation or a step's `as`.
  void set(std::string_view parameter, double value);
  void set(std::string_view parameter, std::string_view value);

  [[nodiscard]] Shape result_shape(const Shape& input, const Options& options = {}) const;
  /// The output has the result's size and channels, and any type. It may be the input.
  // NOLINTNEXTLINE(*-use-nodiscard): most chains give no tables.
  std::vector<Table> run(const ConstView& input, const View& output,
                         const Options& options = {}) const;
  /// From host memory to a new image.
  [[nodiscard]] Image operator()(const ConstView& input, const Options& options = {}) const;

  /// For Warplight's own bindings.
  [[nodiscard]] warplight::Runtime& runtime() const { return *runtime_; }

 private:
  explicit Chain(std::unique_ptr<warplight::Runtime> runtime);

  std::unique_ptr<warplight::Runtime> runtime_;
};

/// Reads a file through a chain, whose `develop` gets a camera RAW's own values, and whose `lens`
/// gets the file's EXIF. An array has neither.
Image read(const std::filesystem::path& path, const Chain& chain,
           Backend backend = Backend::automatic);

}  // namespace wl
