#include "engine/files/metadata/tiff_structure.h"

#include <algorithm>
#include <array>
#include <set>

#include "engine/files/metadata/binary.h"

namespace warplight {
namespace {

constexpr int classic_version = 42;
constexpr int big_version = 43;

/// 0 for a type that TIFF does not have.
std::size_t size_of(std::uint64_t type) {
  constexpr std::array<std::size_t, 19> sizes = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4,
                                                 8, 4, 8, 4, 0, 0, 8, 8, 8};
  constexpr std::uint64_t utf8 = 129;
  return type < sizes.size() ? sizes.at(type) : type == utf8 ? 1 : 0;
}

/// A fraction is two words.
std::size_t word_of(std::uint64_t type) {
  constexpr std::uint64_t signed_rational = 10;
  return type == TiffField::rational || type == signed_rational ? 4 : size_of(type);
}

std::string little(std::uint64_t number, std::size_t count) {
  return whole_bytes(number, count, false);
}

}  // namespace

TiffField TiffField::of(Type type, const std::vector<std::uint64_t>& numbers) {
  TiffField field{type};
  for (const std::uint64_t number : numbers) field.bytes += little(number, word_of(type));
  return field;
}

std::size_t TiffField::count() const { return bytes.size() / size_of(type); }

double TiffField::number(std::size_t index) const {
  const auto word = [&](std::size_t i) {
    return static_cast<double>(read_whole(part_of(bytes, i * word_of(type), word_of(type)), false));
  };
  if (type != rational) return word(index);
  return word(2 * index + 1) > 0 ? word(2 * index) / word(2 * index + 1) : 0;
}

double number_in(const TiffDirectory& directory, int tag, double otherwise) {
  const auto found = directory.find(tag);
  return found == directory.end() ? otherwise : found->second.number();
}

TiffStructure::TiffStructure(std::string_view bytes)
    : bytes_(bytes), big_endian_(bytes.starts_with("MM")), big_tiff_(whole(2, 2) == big_version) {
  if (!big_endian_ && !bytes.starts_with("II")) bytes_ = {};
}

std::uint64_t TiffStructure::whole(std::uint64_t offset, std::size_t size) const {
  return read_whole(part_of(bytes_, offset, size), big_endian_);
}

std::uint64_t TiffStructure::entries_at(std::uint64_t offset) const {
  return offset == 0 ? 0 : std::min<std::uint64_t>(whole(offset, big_tiff_ ? 8 : 2), 65535);
}

std::vector<std::uint64_t> TiffStructure::pages() const {
  std::vector<std::uint64_t> offsets;
  std::set<std::uint64_t> seen;
  for (std::uint64_t at = big_tiff_ ? whole(8, 8) : whole(4, 4);
       entries_at(at) > 0 && seen.insert(at).second;) {
    offsets.push_back(at);
    at =
        big_tiff_ ? whole(at + 8 + 20 * entries_at(at), 8) : whole(at + 2 + 12 * entries_at(at), 4);
  }
  return offsets;
}

TiffDirectory TiffStructure::directory(std::uint64_t offset) const {
  constexpr std::uint64_t photoshop_layers = 37724;
  const std::size_t word = big_tiff_ ? 8 : 4;
  TiffDirectory fields;
  // Fields may overlap in a damaged file, and must not add up to more than there is.
  std::size_t room = bytes_.size();
  std::uint64_t at = offset + (big_tiff_ ? 8 : 2);
  for (std::uint64_t i = 0; i < entries_at(offset) && at < bytes_.size(); ++i, at += 4 + 2 * word) {
    const std::uint64_t type = whole(at + 2, 2);
    const std::uint64_t count = whole(at + 4, word);
    if (size_of(type) == 0 || count > room / size_of(type) || whole(at, 2) == photoshop_layers)
      continue;
    const std::size_t size = count * size_of(type);
    std::string value(
        part_of(bytes_, size <= word ? at + 4 + word : whole(at + 4 + word, word), size));
    if (value.size() < size) continue;
    room -= size;
    const auto step = static_cast<std::ptrdiff_t>(word_of(type));
    for (auto first = value.begin(); big_endian_ && first != value.end(); first += step)
      std::reverse(first, first + step);
    fields.try_emplace(static_cast<int>(whole(at, 2)),
                       TiffField{static_cast<std::uint16_t>(type), std::move(value)});
  }
  return fields;
}

TiffDirectory TiffStructure::child(const TiffDirectory& parent, int tag) const {
  return directory(static_cast<std::uint64_t>(std::min(number_in(parent, tag), 1e18)));
}

TiffField TiffDirectoryWriter::add(const TiffDirectory& directory) {
  const std::size_t word = big_tiff_ ? 8 : 4;
  std::string entries = little(directory.size(), big_tiff_ ? 8 : 2);
  // The long values come first, so that their places are known.
  for (const auto& [tag, field] : directory) {
    std::string value = field.bytes;
    if (value.size() > word) {
      value = little(start_ + bytes_.size(), word);
      bytes_.append(field.bytes).append(field.bytes.size() % 2, '\0');
    }
    value.resize(word);
    entries += little(tag, 2) + little(field.type, 2) + little(field.count(), word) + value;
  }
  const std::uint64_t offset = start_ + bytes_.size();
  bytes_ += entries + little(0, word);
  return TiffField::of(big_tiff_ ? TiffField::u64 : TiffField::u32, {offset});
}

std::string TiffDirectoryWriter::header(const TiffField& page) const {
  return "II" + (big_tiff_ ? little(big_version, 2) + little(8, 4) : little(classic_version, 2)) +
         page.bytes;
}

}  // namespace warplight
