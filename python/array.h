#pragma once

#include <pybind11/pybind11.h>

#include <optional>

#include "warplight/warplight.h"

namespace warplight {

/// Where an array's channels are. An array of two axes is gray, and one of four is a batch.
enum class Layout : std::uint8_t { hwc, chw };

/// Nothing for None.
std::optional<Layout> layout_named(const std::optional<std::string>& name);
wl::Type type_named(std::string_view name);
const char* name_of(wl::Type type);

/// The images of a Python buffer or a DLPack capsule, which it keeps alive.
class Array {
 public:
  /// Without a layout, a last axis of up to 4 holds the channels, or else the one before the rows.
  /// An error names `what` it is.
  Array(const pybind11::handle& exported, std::optional<Layout> layout, const std::string& what);

  [[nodiscard]] Layout layout() const { return layout_; }
  [[nodiscard]] bool is_batch() const { return axes_.size() == 4; }
  [[nodiscard]] bool is_read_only() const { return buffer_ && buffer_->readonly; }
  [[nodiscard]] std::ptrdiff_t count() const { return is_batch() ? axes_.front().length : 1; }
  [[nodiscard]] const wl::Shape& shape() const { return first_.shape; }
  [[nodiscard]] int device() const { return first_.device; }
  /// A lone image stands beside every one of a batch.
  [[nodiscard]] wl::View image(std::ptrdiff_t index) const;

  [[nodiscard]] std::vector<std::ptrdiff_t> lengths() const;
  /// Those of an array like this one, with such images in that layout.
  [[nodiscard]] std::vector<std::ptrdiff_t> lengths_for(const wl::Shape& shape,
                                                        Layout layout) const;
  /// Whether writing its images one by one could change a later image of the other.
  [[nodiscard]] bool would_spoil(const Array& other) const;

 private:
  struct Axis {
    std::ptrdiff_t length = 1;
    std::ptrdiff_t stride = 0;  ///< In bytes.

    bool operator==(const Axis&) const = default;
  };

  void take_buffer(const pybind11::handle& exported, const std::string& what);
  void take_capsule(const pybind11::handle& exported, const std::string& what);
  void find_image(std::optional<Layout> layout, const std::string& what);
  [[nodiscard]] std::pair<std::intptr_t, std::intptr_t> extent() const;

  pybind11::object owner_;
  std::optional<pybind11::buffer_info> buffer_;
  std::vector<Axis> axes_;
  Layout layout_ = Layout::hwc;
  wl::View first_;
};

/// "(480, 640, 3)".
std::string lengths_text(const std::vector<std::ptrdiff_t>& lengths);

}  // namespace warplight
