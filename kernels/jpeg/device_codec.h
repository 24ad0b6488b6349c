#pragma once

#include <span>

#include "core/jpeg/codec.h"
#include "kernels/runtime/span_recorder.h"
#include "kernels/runtime/transfers.h"

namespace warplight {

/// The `cuda` backend's codec, which works with that backend's stream and memory.
class DeviceJpegCodec final : public JpegCodec {
 public:
  DeviceJpegCodec(cudaStream_t stream, Pool& pool, Pool& pinned_pool, Transfers& transfers,
                  SpanRecorder& recorder)
      : stream_(stream),
        pool_(pool),
        pinned_pool_(pinned_pool),
        transfers_(transfers),
        recorder_(recorder) {}

  std::optional<OwnedRows> decode(const CodedImage& image) override;
  OwnedBytes encode(const Rows& image, const jpeg::Header& header) override;

 private:
  template <class Element>
  using Array = std::shared_ptr<Element>;

  template <class Element>
  Array<Element> allocate(std::size_t count) {
    return std::reinterpret_pointer_cast<Element>(pool_.acquire(count * sizeof(Element)));
  }
  template <class Element>
  Array<Element> zeros(std::size_t count) {
    const Array<Element> array = allocate<Element>(count);
    check(cudaMemsetAsync(array.get(), 0, count * sizeof(Element), stream_), "clearing memory");
    return array;
  }
  template <class Element>
  Array<Element> upload(const Element* values, std::size_t count) {
    const Array<Element> array = allocate<Element>(count);
    transfers_.upload(std::as_bytes(std::span(values, count)),
                      reinterpret_cast<std::byte*>(array.get()));
    return array;
  }
  /// Both wait for the stream.
  void download(void* host, const void* device, std::size_t bytes) {
    check(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream_), "downloading");
    check(cudaStreamSynchronize(stream_), "downloading");
  }
  template <class Value>
  Value fetch(const Value* address) {
    Value value{};
    download(&value, address, sizeof value);
    return value;
  }

  Array<jpeg::Block> read_blocks(const jpeg::Scan& scan, std::uint32_t* damaged);

  cudaStream_t stream_;
  Pool& pool_;
  Pool& pinned_pool_;
  Transfers& transfers_;
  SpanRecorder& recorder_;
};

}  // namespace warplight
