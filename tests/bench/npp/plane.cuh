#pragma once

#include <cuda_runtime.h>
#include <npp.h>

#include <algorithm>
#include <istream>
#include <stdexcept>
#include <string>
#include <vector>

// The NPP program's device memory, all of which lasts as long as that short program does.

inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline void require(NppStatus status) {
  if (status < NPP_SUCCESS) throw std::runtime_error("NPP status " + std::to_string(status));
}

template <class Element>
Element* device_array(std::size_t count) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, count * sizeof(Element)));
  require(cudaMemset(memory, 0, count * sizeof(Element)));
  return static_cast<Element*>(memory);
}

template <class Element>
const Element* on_device(const std::vector<Element>& values) {
  Element* copy = device_array<Element>(values.size());
  require(cudaMemcpy(copy, values.data(), values.size() * sizeof(Element), cudaMemcpyHostToDevice));
  return copy;
}

/// An image with aligned rows, and `margin` pixels around it for the calls that have no
/// border rule and simply read past the edge.
struct Plane {
  Plane(NppiSize extent, int bytes_of_a_pixel, int margin_pixels = 0)
      : size(extent),
        pixel_bytes(bytes_of_a_pixel),
        margin(margin_pixels),
        step(aligned(margin * pixel_bytes) + aligned((size.width + margin) * pixel_bytes)),
        memory(device_array<Npp8u>(bytes())),
        data(memory + margin * step + aligned(margin * pixel_bytes)) {}

  template <class Sample>
  Sample* as() const {
    return reinterpret_cast<Sample*>(data);
  }
  NppiRect rect() const { return {0, 0, size.width, size.height}; }
  int row_bytes() const { return size.width * pixel_bytes; }
  std::size_t bytes() const { return std::size_t(step) * (size.height + 2 * margin); }
  void fill(int value) const { require(cudaMemset(memory, value, bytes())); }

  /// Takes packed rows, and replicates their edges into the margin.
  void read(std::istream& packed) const {
    std::vector<char> host(bytes());
    const auto row = [&](int y) { return host.data() + (data - memory) + y * step; };
    for (int y = 0; y < size.height; ++y) {
      if (!packed.read(row(y), row_bytes())) throw std::runtime_error("the input is too short");
      char* last = row(y) + row_bytes() - pixel_bytes;
      for (int i = 1; i <= margin; ++i) {
        std::copy_n(row(y), pixel_bytes, row(y) - i * pixel_bytes);
        std::copy_n(last, pixel_bytes, last + i * pixel_bytes);
      }
    }
    const int side = margin * pixel_bytes;
    for (int i = 1; i <= margin; ++i) {
      const int last = size.height - 1;
      std::copy_n(row(0) - side, row_bytes() + 2 * side, row(-i) - side);
      std::copy_n(row(last) - side, row_bytes() + 2 * side, row(last + i) - side);
    }
    require(cudaMemcpy(memory, host.data(), bytes(), cudaMemcpyHostToDevice));
  }

  std::vector<char> packed() const {
    std::vector<char> host(std::size_t(row_bytes()) * size.height);
    require(cudaMemcpy2D(host.data(), row_bytes(), data, step, row_bytes(), size.height,
                         cudaMemcpyDeviceToHost));
    return host;
  }

  static int aligned(int bytes) { return (bytes + 511) / 512 * 512; }

  NppiSize size;
  int pixel_bytes;
  int margin;
  int step;
  Npp8u* memory;
  Npp8u* data;  ///< The top left pixel.
};

/// A call's working memory. It is made by the first call, which is not timed, so that a failure is
/// that call's alone.
class Scratch {
 public:
  template <class Measure>
  Npp8u* sized_by(Measure bytes) {
    if (memory_ == nullptr) memory_ = device_array<Npp8u>(std::max<std::size_t>(bytes(), 1));
    return memory_;
  }

 private:
  Npp8u* memory_ = nullptr;
};
