#include "kernels/runtime/transfers.h"

#include <future>
#include <utility>

namespace warplight {
namespace {

/// The driver stages in smaller pieces, and so has a small image over the bus sooner. Strips are
/// not left to it, because it would hold up the thread that is to overlap them.
bool goes_directly(const Rows& host, Rect window) {
  constexpr std::size_t small = 2 * staged_bytes;
  return (window == host.shape.bounds() && host.bytes() <= small) || is_pinned(host);
}

}  // namespace

bool is_pinned(const Rows& rows) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, rows.data), "looking at host memory");
  return attributes.type == cudaMemoryTypeHost;
}

void Transfers::Slot::land() {
  const Rows to = std::exchange(destination, {});
  if (std::exchange(busy, false)) check(cudaEventSynchronize(passed.get()), "waiting for a copy");
  if (to.data != nullptr) copy_rows(arriving, to);
}

void Transfers::record(Slot& slot) const {
  check(cudaEventRecord(slot.passed.get(), stream_), "copying");
  slot.busy = true;
  slot.strip = strip_;
}

void Transfers::advance() try {
  check(cudaEventRecord(ends_.at(strip_ % 2).get(), stream_), "ending a strip");
  check(cudaEventSynchronize(ends_.at(1 - strip_ % 2).get()), "waiting for a strip");
  for (Slot& slot : slots_) {
    if (slot.strip == strip_) continue;
    slot.busy = false;
    slot.land();
  }
  ++strip_;
} catch (...) {
  forget_downloads();
  throw;
}

void Transfers::land_all() try {
  for (Slot& slot : slots_) {
    if (slot.destination.data != nullptr) slot.land();
  }
} catch (...) {
  forget_downloads();
  throw;
}

void Transfers::forget_downloads() {
  for (Slot& slot : slots_) slot.destination = {};
}

void Transfers::reserve(std::size_t threads) {
  if (slots_.size() >= 2 * threads) return;
  for (Slot& slot : slots_) slot.land();
  slots_.clear();
  ring_ = pin_(2 * threads * staged_bytes);
  for (std::size_t i = 0; i < 2 * threads; ++i) {
    slots_.push_back({ring_.get() + i * staged_bytes, make_event(cudaEventDisableTiming)});
  }
}

void Transfers::in_pieces(const Rows& rows, std::size_t skip,
                          const std::function<void(const Pieces&)>& stage) {
  constexpr std::size_t worth_a_thread = staged_bytes;
  const std::size_t threads = std::clamp<std::size_t>(rows.bytes() / worth_a_thread, 1,
                                                      std::clamp(threads_, 1, most_threads));
  reserve(threads);
  const Rect window = rows.window;
  const int width = std::min(window.width, static_cast<int>(staged_bytes) / rows.pixel_bytes());
  const int height = static_cast<int>(staged_bytes) / (width * rows.pixel_bytes());
  std::vector<Pieces> shares(threads);
  std::size_t count = threads == 1 ? last_slot_ + skip : 0;
  for (int y = window.y; y < window.bottom(); y += height) {
    for (int x = window.x; x < window.right(); x += width, ++count) {
      last_slot_ = count % (2 * threads);
      Slot& slot = slots_[last_slot_];
      Rows piece = packed_rows(rows.shape, Rect{x, y, width, height}.clamped(window));
      piece.data = slot.memory;
      shares[count % threads].push_back({piece, &slot});
    }
  }
  if (threads == 1) return stage(shares.front());

  const auto stage_and_land = [&](const Pieces& pieces) {
    stage(pieces);
    for (const Piece& piece : pieces) {
      if (piece.slot->destination.data != nullptr) piece.slot->land();
    }
  };
  int device = 0;
  check(cudaGetDevice(&device), "asking about the GPU");
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i) {
    others.push_back(std::async(std::launch::async, [&, i] {
      set_device(device, "starting a copy");
      stage_and_land(shares[i]);
    }));
  }
  stage_and_land(shares.front());
  for (std::future<void>& other : others) other.get();
}

void Transfers::copy(const Rows& from, const Rows& to, cudaMemcpyKind kind) const {
  const bool one_run = from.pitch == to.pitch && std::cmp_equal(to.pitch, to.row_bytes());
  check(one_run ? cudaMemcpyAsync(to.data, from.data, to.bytes(), kind, stream_)
                : cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, to.row_bytes(),
                                    to.window.height, kind, stream_),
        kind == cudaMemcpyHostToDevice ? "uploading" : "downloading");
}

void Transfers::upload(const Rows& host, const Rows& device) {
  if (goes_directly(host, device.window))
    return copy(host.part(device.window), device, cudaMemcpyHostToDevice);
  in_pieces(device, 1, [&](const Pieces& pieces) {
    for (const auto& [rows, slot] : pieces) {
      slot->land();
      copy_rows(host, rows);
      copy(rows, device.part(rows.window), cudaMemcpyHostToDevice);
      record(*slot);
    }
  });
}

void Transfers::upload(std::span<const std::byte> host, std::byte* device) {
  const Shape shape{{static_cast<int>(host.size()), 1}, {.colour = false}};
  Rows from = packed_rows(shape, shape.bounds());
  Rows to = from;
  from.data = const_cast<std::byte*>(host.data());
  to.data = device;
  upload(from, to);
}

void Transfers::download(const Rows& device, const Rows& host) {
  if (goes_directly(host, host.window))
    return copy(device.part(host.window), host, cudaMemcpyDeviceToHost);
  // The stream has emptied the last upload's slot by then, and the other may hold the last strip.
  in_pieces(host, 0, [&](const Pieces& pieces) {
    for (const auto& [rows, slot] : pieces) {
      if (slot->destination.data != nullptr) slot->land();
      copy(device.part(rows.window), rows, cudaMemcpyDeviceToHost);
      record(*slot);
      slot->arriving = rows;
      slot->destination = host.part(rows.window);
    }
  });
}

}  // namespace warplight
