#include "python/array.h"

#include <dlpack/dlpack.h>

#include <algorithm>
#include <array>

#include "core/text.h"

namespace warplight {
namespace {

namespace py = pybind11;

constexpr std::array<std::string_view, 4> type_names = {"uint8", "uint16", "float16", "float32"};

[[noreturn]] void refuse_type(const std::string& what, std::string_view type) {
  throw py::type_error(concat(what, " is ", type,
                              "; give uint8, uint16, or float16 or float32 in which 1 is white"));
}

wl::Type type_of(const std::string& name, const std::string& what) {
  const auto* found = std::ranges::find(type_names, name);
  if (found == type_names.end()) refuse_type(what, name);
  return static_cast<wl::Type>(found - type_names.begin());
}

std::string name_of(DLDataType type) {
  constexpr std::array<std::string_view, 7> kinds = {"int",    "uint",    "float", "opaque",
                                                     "bfloat", "complex", "bool"};
  return concat(type.code < kinds.size() ? kinds.at(type.code) : "a float of ",
                type.bits * type.lanes);
}

}  // namespace

std::optional<Layout> layout_named(const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  if (lower_case(*name) == "hwc") return Layout::hwc;
  if (lower_case(*name) == "chw") return Layout::chw;
  throw py::value_error(concat(cite(*name), " is no layout; give hwc or chw"));
}

wl::Type type_named(std::string_view name) { return type_of(std::string(name), "dtype"); }

const char* name_of(wl::Type type) {
  return type_names.at(static_cast<std::size_t>(type)).data();  // NOLINT(*-stringview-data-usage)
}

std::string lengths_text(const std::vector<std::ptrdiff_t>& lengths) {
  std::vector<std::string> numbers(lengths.size());
  std::ranges::transform(lengths, numbers.begin(), concat<std::ptrdiff_t>);
  return concat("(", join(numbers, ", "), ")");
}

Array::Array(const py::handle& exported, std::optional<Layout> layout, const std::string& what)
    : owner_(py::reinterpret_borrow<py::object>(exported)) {
  if (py::isinstance<py::capsule>(exported)) {
    take_capsule(exported, what);
  } else {
    take_buffer(exported, what);
  }
  find_image(layout, what);
}

void Array::take_buffer(const py::handle& exported, const std::string& what) {
  first_.shape.type = type_of(py::str(exported.attr("dtype").attr("type").attr("__name__")), what);
  const py::buffer_info& buffer =
      buffer_.emplace(py::reinterpret_borrow<py::buffer>(exported).request());
  first_.data = buffer.ptr;
  for (std::size_t i = 0; i < buffer.shape.size(); ++i)
    axes_.push_back({buffer.shape[i], buffer.strides[i]});
}

// The capsule is not consumed, so it still frees its tensor when it goes.
void Array::take_capsule(const py::handle& exported, const std::string& what) {
  const auto* managed =
      static_cast<DLManagedTensor*>(PyCapsule_GetPointer(exported.ptr(), "dltensor"));
  if (managed == nullptr) throw py::error_already_set();
  const DLTensor& tensor = managed->dl_tensor;
  first_.shape.type = type_of(name_of(tensor.dtype), what);
  const DLDeviceType place = tensor.device.device_type;
  if (place == kDLCUDA || place == kDLCUDAManaged) {
    first_.device = tensor.device.device_id;
  } else if (place != kDLCPU && place != kDLCUDAHost) {
    throw py::value_error(what + " is on another kind of device; give one on the CPU or on CUDA");
  }
  first_.data = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  axes_.resize(tensor.ndim);
  const std::ptrdiff_t sample = wl::bytes_of(first_.shape.type);
  std::ptrdiff_t packed = sample;
  for (int i = tensor.ndim - 1; i >= 0; packed *= tensor.shape[i--])
    axes_[i] = {tensor.shape[i], tensor.strides != nullptr ? tensor.strides[i] * sample : packed};
}

void Array::find_image(std::optional<Layout> layout, const std::string& what) {
  const auto holds_channels = [&](Layout tried) {
    const std::ptrdiff_t length = axes_[axes_.size() - (tried == Layout::hwc ? 1 : 3)].length;
    return length >= 1 && length <= 4;
  };
  const bool has_channels = axes_.size() == 3 || axes_.size() == 4;
  layout_ =
      layout.value_or(!has_channels || holds_channels(Layout::hwc) ? Layout::hwc : Layout::chw);
  const auto is_too_long = [](Axis axis) { return axis.length > std::numeric_limits<int>::max(); };
  if ((has_channels ? !holds_channels(layout_) : axes_.size() != 2) ||
      std::ranges::any_of(axes_, is_too_long)) {
    const char* advice =
        !layout ? "give (H, W), or (H, W, C) or (C, H, W) with 1 to 4 channels, or a batch of "
                  "either of the last two, as array[..., None] makes of gray images"
        : layout == Layout::hwc
            ? "its layout is hwc, so give (H, W, C) with 1 to 4 channels, or name the layout chw"
            : "its layout is chw, so give (C, H, W) with 1 to 4 channels, or name the layout hwc";
    throw py::value_error(concat(what, " has the shape ", lengths_text(lengths()), "; ", advice));
  }
  if (!layout && has_channels && layout_ == Layout::chw && axes_[axes_.size() - 3].length == 2) {
    throw py::value_error(concat(what, " has the shape ", lengths_text(lengths()),
                                 "; for two gray images, give array[..., None], and for gray with "
                                 "alpha, input_layout=\"chw\""));
  }
  const auto from_end = [&](std::size_t place) { return axes_[axes_.size() - place]; };
  const bool ends_in_channels = has_channels && layout_ == Layout::hwc;
  const Axis across = from_end(ends_in_channels ? 2 : 1);
  const Axis down = from_end(ends_in_channels ? 3 : 2);
  const Axis through = has_channels ? from_end(ends_in_channels ? 1 : 3) : Axis();
  first_.shape = {static_cast<int>(across.length), static_cast<int>(down.length),
                  static_cast<int>(through.length), first_.shape.type};
  first_.strides = {down.stride, across.stride, through.stride};
}

wl::View Array::image(std::ptrdiff_t index) const {
  wl::View view = first_;
  if (is_batch()) view.data = static_cast<std::byte*>(view.data) + index * axes_.front().stride;
  return view;
}

std::vector<std::ptrdiff_t> Array::lengths() const {
  std::vector<std::ptrdiff_t> lengths(axes_.size());
  std::ranges::transform(axes_, lengths.begin(), &Axis::length);
  return lengths;
}

std::vector<std::ptrdiff_t> Array::lengths_for(const wl::Shape& shape, Layout layout) const {
  std::vector<std::ptrdiff_t> lengths;
  lengths.reserve(4);
  if (is_batch()) lengths.push_back(count());
  if (layout == Layout::chw) lengths.push_back(shape.channels);
  lengths.insert(lengths.end(), {shape.height, shape.width});
  const bool has_lone_channel = axes_.size() == 3 && first_.shape.channels == 1;
  if (layout == Layout::hwc && (shape.channels > 1 || is_batch() || has_lone_channel))
    lengths.push_back(shape.channels);
  return lengths;
}

std::pair<std::intptr_t, std::intptr_t> Array::extent() const {
  const auto start = reinterpret_cast<std::intptr_t>(first_.data);
  std::pair extent(start, start + wl::bytes_of(first_.shape.type));
  for (const auto [length, stride] : axes_)
    (stride < 0 ? extent.first : extent.second) += stride * (length - 1);
  return extent;
}

bool Array::would_spoil(const Array& other) const {
  if (count() < 2 || (first_.data == other.first_.data && axes_ == other.axes_)) return false;
  return extent().first < other.extent().second && other.extent().first < extent().second;
}

}  // namespace warplight
