// Counts the light things in a buffer of the program's own.

#include <warplight/warplight.h>

#include <iostream>

int main() try {
  constexpr wl::Shape shape{640, 480, 1, wl::Type::uint8};
  constexpr int pitch = 704;
  std::vector<std::uint8_t> frame(std::size_t{pitch} * shape.height, 20);
  for (int i = 0; i < 12; ++i) frame[(100 + i / 4) * pitch + 50 + i % 4] = 200;
  frame[300 * pitch + 400] = 180;
  const wl::View view{frame.data(), shape, wl::interleaved(shape, pitch)};

  wl::Chain chain("threshold | components");
  chain.set("threshold.level", 100);
  const wl::Table blobs = chain.run(view, view).at(0);

  const std::size_t columns = blobs.columns.size();
  std::cout << blobs.cells.size() / columns << " blobs, of " << blobs.cells[1] << " and "
            << blobs.cells[columns + 1] << " pixels\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
