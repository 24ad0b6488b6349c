#include "kernels/transfers.h"

namespace warplight {
namespace {

bool is_pinned(const Rows& rows) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, rows.data), "looking at host memory");
  return attributes.type == cudaMemoryTypeHost;
}

}  // namespace

Transfers::Transfers(cudaStream_t stream, const std::function<Buffer(std::size_t)>& allocate_pinned)
    : stream_(stream), ring_(allocate_pinned(slot_count * slot_bytes)) {
  for (std::size_t i = 0; i < slot_count; ++i) {
    slots_[i] = {ring_.get() + i * slot_bytes, make_event(cudaEventDisableTiming)};
  }
}

std::vector<Rows> Transfers::pieces_of(const Rows& rows) const {
  const Rect window = rows.window;
  const int width = std::min(window.width, static_cast<int>(slot_bytes) / rows.pixel_bytes());
  const int height = static_cast<int>(slot_bytes) / (width * rows.pixel_bytes());
  std::vector<Rows> pieces;
  for (int y = window.y; y < window.bottom(); y += height) {
    for (int x = window.x; x < window.right(); x += width) {
      Rows piece = packed_rows(rows.shape, Rect{x, y, width, height}.clamped(window));
      piece.data = slots_[pieces.size() % slot_count].memory;
      pieces.push_back(piece);
    }
  }
  return pieces;
}

void Transfers::copy(const Rows& from, const Rows& to, cudaMemcpyKind kind) const {
  check(cudaMemcpy2DAsync(to.data, to.pitch, from.data, from.pitch, to.row_bytes(),
                          to.window.height, kind, stream_),
        kind == cudaMemcpyHostToDevice ? "uploading" : "downloading");
}

void Transfers::mark_slot(std::size_t piece) const {
  check(cudaEventRecord(slots_[piece % slot_count].passed.get(), stream_), "recording an event");
}

void Transfers::wait_for_slot(std::size_t piece) const {
  check(cudaEventSynchronize(slots_[piece % slot_count].passed.get()), "waiting for a copy");
}

void Transfers::upload(const Rows& host, const Rows& device) {
  if (is_pinned(host)) return copy(host.part(device.window), device, cudaMemcpyHostToDevice);
  const std::vector<Rows> pieces = pieces_of(device);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    wait_for_slot(i);
    copy_rows(host, pieces[i]);
    copy(pieces[i], device.part(pieces[i].window), cudaMemcpyHostToDevice);
    mark_slot(i);
  }
}

void Transfers::download(const Rows& device, const Rows& host) {
  if (is_pinned(host)) {
    copy(device.part(host.window), host, cudaMemcpyDeviceToHost);
    return check(cudaStreamSynchronize(stream_), "downloading");
  }
  const std::vector<Rows> pieces = pieces_of(host);
  std::size_t queued = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    for (; queued < std::min(i + slot_count, pieces.size()); ++queued) {
      copy(device.part(pieces[queued].window), pieces[queued], cudaMemcpyDeviceToHost);
      mark_slot(queued);
    }
    wait_for_slot(i);
    copy_rows(pieces[i], host.part(pieces[i].window));
  }
}

}  // namespace warplight
