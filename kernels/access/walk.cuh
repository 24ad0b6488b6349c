#pragma once

namespace warplight {

/// Calls `use(i, load(i))` for i from 0 up to `count`, in order. Loads are issued `Batch` at a
/// time, for a loop that has little else to hide their latency.
template <int Batch, class Load, class Use>
__device__ __forceinline__ void walk(int count, Load load, Use use) {
  int done = 0;
#pragma unroll 1
  for (; done + Batch <= count; done += Batch) {
    decltype(load(0)) values[Batch];
#pragma unroll
    for (int i = 0; i < Batch; ++i) values[i] = load(done + i);
#pragma unroll
    for (int i = 0; i < Batch; ++i) use(done + i, values[i]);
  }
  if constexpr (Batch > 1) {
    walk<Batch / 2>(
        count - done, [&](int i) { return load(done + i); },
        [&](int i, const auto& value) { use(done + i, value); });
  }
}

}  // namespace warplight
