#pragma once

#include <cstdint>

// Batcher's networks for lists of any length, unrolled into registers. The compiler drops every
// comparison whose result is not used. An Order gives `least(a, b)` and `most(a, b)` of two words.
namespace warplight {

template <int Count>
struct Words {
  /// Every second one, from `First`.
  template <int First>
  __device__ __forceinline__ auto alternate() const {
    return part<First, (Count - First + 1) / 2, 2>();
  }
  template <int First, int Length, int Step = 1>
  __device__ __forceinline__ Words<Length> part() const {
    Words<Length> part;
#pragma unroll
    for (int i = 0; i < Length; ++i) part.at[i] = at[First + i * Step];
    return part;
  }

  std::uint32_t at[Count > 0 ? Count : 1];
};

/// Two sorted lists as one.
template <class Order, int A, int B>
__device__ __forceinline__ Words<A + B> merged(const Words<A>& a, const Words<B>& b) {
  if constexpr (A == 0) {
    return b;
  } else if constexpr (B == 0) {
    return a;
  } else if constexpr (A == 1 && B == 1) {
    return {{Order::least(a.at[0], b.at[0]), Order::most(a.at[0], b.at[0])}};
  } else {
    constexpr int evens = (A + 1) / 2 + (B + 1) / 2;
    constexpr int odds = A + B - evens;
    const auto even = merged<Order>(a.template alternate<0>(), b.template alternate<0>());
    const auto odd = merged<Order>(a.template alternate<1>(), b.template alternate<1>());
    Words<A + B> all;
    all.at[0] = even.at[0];
    all.at[A + B - 1] = evens == odds ? odd.at[odds - 1] : even.at[evens - 1];
#pragma unroll
    for (int i = 0; i < (A + B - 1) / 2; ++i) {
      all.at[2 * i + 1] = Order::least(odd.at[i], even.at[i + 1]);
      all.at[2 * i + 2] = Order::most(odd.at[i], even.at[i + 1]);
    }
    return all;
  }
}

/// `Count` sorted lists as one.
template <class Order, int Count, int Length>
__device__ __forceinline__ Words<Count * Length> merged_all(const Words<Length>* lists) {
  if constexpr (Count == 1) {
    return lists[0];
  } else {
    return merged<Order>(merged_all<Order, Count / 2>(lists),
                         merged_all<Order, Count - Count / 2>(lists + Count / 2));
  }
}

template <class Order, int Count>
__device__ __forceinline__ Words<Count> sorted(const Words<Count>& words) {
  if constexpr (Count == 1) {
    return words;
  } else if constexpr (Count == 3) {
    // Recent cards compare three in one instruction, and the middle is the one left over.
    const std::uint32_t a = words.at[0], b = words.at[1], c = words.at[2];
    const std::uint32_t low = Order::least(Order::least(a, b), c);
    const std::uint32_t high = Order::most(Order::most(a, b), c);
    return {{low, a ^ b ^ c ^ low ^ high, high}};
  } else {
    constexpr int first = Count > 4 ? 3 : Count / 2;
    return merged<Order>(sorted<Order>(words.template part<0, first>()),
                         sorted<Order>(words.template part<first, Count - first>()));
  }
}

/// What would stand at `Rank` were two sorted lists merged. The second is no longer than that.
template <class Order, int Rank, int A, int B>
__device__ __forceinline__ std::uint32_t ranked(const Words<A>& a, const Words<B>& b) {
  std::uint32_t result = a.at[Rank];
#pragma unroll
  for (int i = 0; i < B; ++i) {
    result = Order::least(result, Order::most(a.at[Rank - 1 - i], b.at[i]));
  }
  return result;
}

}  // namespace warplight
