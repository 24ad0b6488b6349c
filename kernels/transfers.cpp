#include "kernels/transfers.h"

#include <future>

namespace warplight {

bool is_pinned(const Rows& rows) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, rows.data), "looking at host memory");
  return attributes.type == cudaMemoryTypeHost;
}

void Transfers::reserve(std::size_t threads) {
  if (slots_.size() >= 2 * threads) return;
  check(cudaStreamSynchronize(stream_), "uploading");
  slots_.clear();
  ring_ = allocate_pinned_memory(2 * threads * slot_bytes);
  for (std::size_t i = 0; i < 2 * threads; ++i) {
    slots_.push_back({ring_.get() + i * slot_bytes, make_event(cudaEventDisableTiming)});
  }
}

void Transfers::in_pieces(const Rows& rows, const std::function<void(const Pieces&)>& stage) {
  constexpr std::size_t worth_a_thread = 2 * slot_bytes;
  const std::size_t threads = std::clamp<std::size_t>(rows.bytes() / worth_a_thread, 1,
                                                      std::clamp(threads_, 1, most_threads));
  reserve(threads);
  const Rect window = rows.window;
  const int width = std::min(window.width, static_cast<int>(slot_bytes) / rows.pixel_bytes());
  const int height = static_cast<int>(slot_bytes) / (width * rows.pixel_bytes());
  std::vector<Pieces> shares(threads);
  std::size_t count = 0;
  for (int y = window.y; y < window.bottom(); y += height) {
    for (int x = window.x; x < window.right(); x += width, ++count) {
      const Slot& slot = slots_[count % (2 * threads)];
      Rows piece = packed_rows(rows.shape, Rect{x, y, width, height}.clamped(window));
      piece.data = slot.memory;
      shares[count % threads].push_back({piece, slot.passed.get()});
    }
  }
  int device = 0;
  check(cudaGetDevice(&device), "asking about the GPU");
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i) {
    others.push_back(std::async(std::launch::async, [&, i] {
      check(cudaSetDevice(device), "starting a copy");
      stage(shares[i]);
    }));
  }
  stage(shares.front());
  for (std::future<void>& other : others) other.get();
}

void Transfers::copy(const Rows& from, const Rows& to, cudaMemcpyKind kind) const {
  check(cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, to.row_bytes(),
                          to.window.height, kind, stream_),
        kind == cudaMemcpyHostToDevice ? "uploading" : "downloading");
}

void Transfers::upload(const Rows& host, const Rows& device) {
  if (is_pinned(host)) return copy(host.part(device.window), device, cudaMemcpyHostToDevice);
  in_pieces(device, [&](const Pieces& pieces) {
    for (const Piece& piece : pieces) {
      check(cudaEventSynchronize(piece.passed), "uploading");
      copy_rows(host, piece.rows);
      copy(piece.rows, device.part(piece.rows.window), cudaMemcpyHostToDevice);
      check(cudaEventRecord(piece.passed, stream_), "uploading");
    }
  });
}

void Transfers::download(const Rows& device, const Rows& host) {
  if (is_pinned(host)) {
    copy(device.part(host.window), host, cudaMemcpyDeviceToHost);
    return check(cudaStreamSynchronize(stream_), "downloading");
  }
  in_pieces(host, [&](const Pieces& pieces) {
    std::size_t queued = 0;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      for (; queued < std::min(i + 2, pieces.size()); ++queued) {
        const Piece& next = pieces[queued];
        copy(device.part(next.rows.window), next.rows, cudaMemcpyDeviceToHost);
        check(cudaEventRecord(next.passed, stream_), "downloading");
      }
      check(cudaEventSynchronize(pieces[i].passed), "downloading");
      copy_rows(pieces[i].rows, host.part(pieces[i].rows.window));
    }
  });
}

}  // namespace warplight
