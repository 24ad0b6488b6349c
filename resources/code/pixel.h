// What a `code` step can use. The same text is compiled for the host and for the GPU, and includes
// nothing, because the standard headers would take longer to compile than all the rest.
namespace user {

#ifdef __CUDACC_RTC__
#define WARPLIGHT_MATH(name) ::name
#define WARPLIGHT_INLINE __forceinline__
#else
#define WARPLIGHT_MATH(name) __builtin_##name
#define WARPLIGHT_INLINE inline __attribute__((always_inline))
#endif

constexpr float pi = 3.14159265F;
#define M_PI pi

struct Pixel {
  Pixel() = default;
  /// Any kinds of number will do, as in `{0.5 * p.r, 0, 1}`.
  template <class R, class G, class B, class A = int>
  constexpr Pixel(R red, G green, B blue, A alpha = 1) : r(red), g(green), b(blue), a(alpha) {}

  float r = 0;
  float g = 0;
  float b = 0;
  float a = 0;
};

// Each function takes and gives floats under both of its names, so that both processors round
// alike. Given a pixel, it works on each channel.
#define WARPLIGHT_OF_ONE(name)                                         \
  inline float name##f(float v) { return WARPLIGHT_MATH(name##f)(v); } \
  inline float name(float v) { return name##f(v); }                    \
  inline Pixel name(Pixel p) { return {name(p.r), name(p.g), name(p.b), name(p.a)}; }
#define WARPLIGHT_OF_TWO(name)                                                     \
  inline float name##f(float u, float v) { return WARPLIGHT_MATH(name##f)(u, v); } \
  inline float name(float u, float v) { return name##f(u, v); }                    \
  inline Pixel name(Pixel p, float v) {                                            \
    return {name(p.r, v), name(p.g, v), name(p.b, v), name(p.a, v)};               \
  }

WARPLIGHT_OF_ONE(sqrt)
WARPLIGHT_OF_ONE(cbrt)
WARPLIGHT_OF_ONE(exp)
WARPLIGHT_OF_ONE(exp2)
WARPLIGHT_OF_ONE(log)
WARPLIGHT_OF_ONE(log2)
WARPLIGHT_OF_ONE(log10)
WARPLIGHT_OF_ONE(sin)
WARPLIGHT_OF_ONE(cos)
WARPLIGHT_OF_ONE(tan)
WARPLIGHT_OF_ONE(asin)
WARPLIGHT_OF_ONE(acos)
WARPLIGHT_OF_ONE(atan)
WARPLIGHT_OF_ONE(tanh)
WARPLIGHT_OF_ONE(floor)
WARPLIGHT_OF_ONE(ceil)
WARPLIGHT_OF_ONE(round)
WARPLIGHT_OF_ONE(rint)
WARPLIGHT_OF_ONE(trunc)
WARPLIGHT_OF_ONE(fabs)
WARPLIGHT_OF_TWO(pow)
WARPLIGHT_OF_TWO(atan2)
WARPLIGHT_OF_TWO(hypot)
WARPLIGHT_OF_TWO(fmod)
WARPLIGHT_OF_TWO(fmin)
WARPLIGHT_OF_TWO(fmax)
WARPLIGHT_OF_TWO(copysign)

inline float fmaf(float u, float v, float w) { return WARPLIGHT_MATH(fmaf)(u, v, w); }

#define WARPLIGHT_OPERATOR(sign)                                                    \
  inline Pixel operator sign(Pixel p, Pixel q) {                                    \
    return {p.r sign q.r, p.g sign q.g, p.b sign q.b, p.a sign q.a};                \
  }                                                                                 \
  inline Pixel operator sign(Pixel p, float v) { return p sign Pixel(v, v, v, v); } \
  inline Pixel operator sign(float v, Pixel p) { return Pixel(v, v, v, v) sign p; } \
  inline Pixel& operator sign##=(Pixel& p, Pixel q) { return p = p sign q; }        \
  inline Pixel& operator sign##=(Pixel& p, float v) { return p = p sign v; }

WARPLIGHT_OPERATOR(+)
WARPLIGHT_OPERATOR(-)
WARPLIGHT_OPERATOR(*)
WARPLIGHT_OPERATOR(/)

inline Pixel operator-(Pixel p) { return {-p.r, -p.g, -p.b, -p.a}; }

template <class U, class V>
auto min(U u, V v) {
  return v < u ? v : u;
}
template <class U, class V>
auto max(U u, V v) {
  return u < v ? v : u;
}
template <class V>
V abs(V v) {
  return v < 0 ? -v : v;
}
inline Pixel min(Pixel p, Pixel q) {
  return {min(p.r, q.r), min(p.g, q.g), min(p.b, q.b), min(p.a, q.a)};
}
inline Pixel max(Pixel p, Pixel q) {
  return {max(p.r, q.r), max(p.g, q.g), max(p.b, q.b), max(p.a, q.a)};
}
template <class V>
Pixel min(Pixel p, V v) {
  return min(p, Pixel(v, v, v, v));
}
template <class V>
Pixel max(Pixel p, V v) {
  return max(p, Pixel(v, v, v, v));
}
inline Pixel abs(Pixel p) { return {abs(p.r), abs(p.g), abs(p.b), abs(p.a)}; }

template <class V, class Low, class High>
auto clamp(V v, Low low, High high) {
  return min(max(v, low), high);
}
template <class U, class V>
auto mix(U from, V to, float share) {
  return from + (to - from) * share;
}
/// The gray that the step `gray` gives.
inline float luma(Pixel p) { return 0.299F * p.r + 0.587F * p.g + 0.114F * p.b; }

}  // namespace user

#define slider(name, start, low, high) const float name = warplight_sliders[WarplightSliders::name]
