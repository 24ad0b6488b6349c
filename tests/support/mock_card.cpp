#include "support/mock_card.h"

#include "core/plan/pass_job.h"
#include "cpu/reference_backend.h"
#include "support/serial_jpeg_codec.h"

namespace warplight {

class MockCard::Lane final : public Backend {
 public:
  explicit Lane(MockCard& card) : card_(card), pool_(std::bind_front(&MockCard::allocate, &card)) {}

  [[nodiscard]] BackendKind kind() const override { return BackendKind::reference; }
  [[nodiscard]] int lanes_wanted(const Rows& /*from*/, const Rows& /*to*/) const override {
    return 3;
  }
  void set_limit(std::size_t bytes) override { pool_.set_limit(bytes); }
  [[nodiscard]] std::size_t image_bytes(const Shape& shape, Rect window) const override {
    return Pool::granted(packed_rows(shape, window).bytes());
  }

  OwnedRows allocate(const Shape& shape, Rect window) override {
    OwnedRows owned{packed_rows(shape, window), {}};
    owned.buffer = pool_.acquire(owned.rows.bytes());
    owned.rows.data = owned.buffer.get();
    return owned;
  }
  void reserve(const Shape& /*shape*/, std::size_t /*images*/) override {}
  void trim() override { pool_.trim(); }
  OwnedRows upload(const Image& image, Rect window) override {
    OwnedRows owned = allocate(image.shape(), window);
    ++card_.uploads_;
    copy_rows(image.rows(), owned.rows);
    return owned;
  }
  void run(const PassJob& job) override {
    const int earlier = card_.passes_++;
    try {
      if (card_.before_pass) card_.before_pass(earlier);
    } catch (const Error&) {
      // The strip that was still in flight is lost with the card.
      for_each_pixel(in_flight_.window, [&](int x, int y) { store_pixel(in_flight_, x, y, {}); });
      throw;
    }
    reference_.run(job);
    written_ = job.output.rows;
  }
  [[nodiscard]] JpegCodec* jpeg_codec() override { return card_.has_codec ? &codec_ : nullptr; }
  Timeline finish() override {
    in_flight_ = {};
    return reference_.finish();
  }
  Timeline advance() override {
    in_flight_ = written_;
    return reference_.finish();
  }

 private:
  MockCard& card_;
  Pool pool_;
  ReferenceBackend reference_;
  SerialJpegCodec codec_;
  Rows written_;
  Rows in_flight_;
};

Processor MockCard::processor(int number, std::size_t budget) {
  return {[this] { return std::make_unique<Lane>(*this); }, number, budget};
}

std::size_t MockCard::peak_bytes() const {
  const std::scoped_lock lock(mutex_);
  return peak_;
}

Buffer MockCard::allocate(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (held_ + bytes > capacity) throw OutOfMemory("the card is full");
  held_ += bytes;
  peak_ = std::max(peak_, held_);
  const Buffer memory = allocate_host_memory(bytes);
  return {memory.get(), [this, bytes, memory](std::byte* /*address*/) {
            const std::scoped_lock freeing(mutex_);
            held_ -= bytes;
          }};
}

std::function<void(int)> failing_after(int passes) {
  return [passes](int earlier) {
    if (earlier >= passes) throw Error("the card fell off the bus", Blame::backend);
  };
}

Processor processor_that_does_not_open(int number) {
  return {[]() -> std::unique_ptr<Backend> { throw Error("the card is too old", Blame::backend); },
          number};
}

}  // namespace warplight
