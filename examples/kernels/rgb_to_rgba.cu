// Two ways to give packed RGB an opaque alpha. Both take layout=rgb out-layout=rgba like=copy.

// One thread a pixel, and one instruction a byte.
__global__ void by_bytes(const unsigned char* rgb, unsigned char* rgba, int pixels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pixels) return;
  rgba[4LL * i + 0] = rgb[3LL * i + 0];
  rgba[4LL * i + 1] = rgb[3LL * i + 1];
  rgba[4LL * i + 2] = rgb[3LL * i + 2];
  rgba[4LL * i + 3] = 255;
}

// Four pixels are three words in and one vector out, so a thread takes four.
// It needs only threads="(pixels + 3) / 4", and any more return at once.
__global__ void by_words(const unsigned* rgb, uint4* rgba, int pixels) {
  constexpr unsigned opaque = 0xFF000000;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pixels / 4) {
    const unsigned a = rgb[3 * i];
    const unsigned b = rgb[3 * i + 1];
    const unsigned c = rgb[3 * i + 2];
    rgba[i] = make_uint4(a | opaque, a >> 24 | b << 8 | opaque, b >> 16 | c << 16 | opaque,
                         c >> 8 | opaque);
  } else if (i == pixels / 4) {
    // The last one to three pixels are not a whole vector.
    const auto* bytes = reinterpret_cast<const unsigned char*>(rgb);
    for (long long at = 4LL * i; at < pixels; ++at) {
      reinterpret_cast<unsigned*>(rgba)[at] =
          bytes[3 * at] | bytes[3 * at + 1] << 8 | bytes[3 * at + 2] << 16 | opaque;
    }
  }
}
