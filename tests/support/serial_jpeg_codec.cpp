#include "support/serial_jpeg_codec.h"

#include <cstring>
#include <utility>

#include "core/jpeg/block_maker.h"
#include "core/jpeg/planes.h"
#include "core/jpeg/scan_reader.h"
#include "core/jpeg/scan_writer.h"

namespace warplight {
namespace {

using namespace jpeg;

/// Empty if the scan is damaged.
std::vector<Block> blocks_of(const Scan& scan) {
  std::vector<std::uint32_t> words(divide_up<std::size_t>(scan.bytes.size(), 4));
  std::memcpy(words.data(), scan.bytes.data(), scan.bytes.size());
  const ScanReader reader{scan.header.frame, words.data(), scan.stretches.data(),
                          scan.stretch_count(), scan.interval_blocks()};
  const ForEachCode<Codebook>& books = scan.header.codebooks;
  std::vector<Entry> entries(reader.count);
  std::vector<Tally> tallies(reader.count);
  // From the end, so that every stretch is first skimmed from a wrong guess, as it is on a GPU.
  for (const bool is_a_guess : {true, false}) {
    for (std::uint32_t n = 0; n < reader.count; ++n) {
      const std::uint32_t i = is_a_guess ? reader.count - 1 - n : n;
      const ScanReader::Skimmed skimmed = reader.skim(books, i, entries[i]);
      tallies[i] = skimmed.tally;
      if (!reader.ends_interval(i)) entries[i + 1] = Entry::of(skimmed.next.packed());
    }
  }
  Tally sum{};
  for (Tally& tally : tallies) sum = sum + std::exchange(tally, sum);
  std::vector<Block> blocks(reader.frame.blocks());
  for (std::uint32_t i = 0; i < reader.count; ++i) {
    if (!reader.read(books, i, entries[i], tallies.data(), blocks.data())) return {};
  }
  return blocks;
}

}  // namespace

std::optional<OwnedRows> SerialJpegCodec::decode(const CodedImage& image) {
  const std::vector<Block> blocks = blocks_of(image.scan);
  if (blocks.empty()) return std::nullopt;
  std::vector<std::uint64_t> memory(blocks.size() * block_side);
  const Planes planes{image.scan.header.frame, reinterpret_cast<std::uint8_t*>(memory.data())};
  for (std::uint32_t i = 0; i < blocks.size(); ++i) {
    if (!planes.put(i, blocks[i])) return std::nullopt;
  }
  const Image upright(image.shape);
  for_each_pixel(image.shape.bounds(), [&](int x, int y) {
    const std::uint32_t pixel = planes.upright_pixel(x, y, image.orientation);
    std::memcpy(upright.rows().at(x, y), &pixel, upright.rows().channels);
  });
  return upright.owned();
}

OwnedBytes SerialJpegCodec::encode(const Rows& image, const Header& header) {
  Shape shape = image.shape;
  shape.format.alpha = shape.format.colour;
  const Image padded(shape);
  for_each_pixel(shape.bounds(),
                 [&](int x, int y) { store_pixel(padded.rows(), x, y, load_pixel(image, x, y)); });
  const BlockMaker maker(header.frame, padded.rows());
  const int mcu_blocks = maker.frame().mcu_blocks();
  std::vector<Block> blocks(maker.frame().blocks());
  const ScanWriter writer{maker.frame(), &header.codewords, blocks.data()};
  std::vector<std::uint64_t> positions = {0};
  for (int i = 0; i < std::ssize(blocks); ++i) {
    blocks[i] = with_sample_type(shape.format.depth, [&]<class Sample>() {
      return maker.make<Sample>(i / mcu_blocks, i % mcu_blocks);
    });
    BitCounter counter;
    writer.put_dc(counter, i);
    put_ac(counter, header.codewords.at(writer.component_of(i))[1], blocks[i]);
    positions.push_back(positions.back() + counter.count);
  }
  const auto words =
      std::make_shared<std::vector<std::uint32_t>>(divide_up<std::uint64_t>(positions.back(), 32));
  for (std::uint32_t i = 0; i < blocks.size(); ++i) writer.write(i, words->data(), positions[i]);
  return {
      {reinterpret_cast<const char*>(words->data()), divide_up<std::size_t>(positions.back(), 8)},
      words};
}

}  // namespace warplight
