#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// TIFF's directories of tagged fields, in which EXIF is kept too. Fields are carried as their
// bytes, so text survives in whatever encoding it has. libtiff and libexif rewrite or drop the
// fields that they do not know.
namespace warplight {

struct TiffField {
  enum Type : std::uint16_t {
    byte = 1,
    ascii = 2,
    u16 = 3,
    u32 = 4,
    rational = 5,
    undefined = 7,
    u64 = 16
  };

  static TiffField of(Type type, const std::vector<std::uint64_t>& numbers);
  static TiffField text(const std::string& text) { return {ascii, text + '\0'}; }

  [[nodiscard]] std::size_t count() const;
  /// An unsigned whole number or a fraction. It is 0 past the last.
  [[nodiscard]] double number(std::size_t index = 0) const;

  std::uint16_t type = undefined;
  std::string bytes = {};  ///< Little-endian, whatever the file was.
};

using TiffDirectory = std::map<int, TiffField>;

/// A field's number, or `otherwise` if there is no such field.
double number_in(const TiffDirectory& directory, int tag, double otherwise = 0);

/// Reads the directories of a TIFF, a BigTIFF or an EXIF block. What is damaged is left out.
class TiffStructure {
 public:
  explicit TiffStructure(std::string_view bytes);

  [[nodiscard]] bool is_big_endian() const { return big_endian_; }
  /// Where each directory of the main list starts.
  [[nodiscard]] std::vector<std::uint64_t> pages() const;
  [[nodiscard]] TiffDirectory directory(std::uint64_t offset) const;
  /// The directory that a field of `parent` points to.
  [[nodiscard]] TiffDirectory child(const TiffDirectory& parent, int tag) const;

 private:
  [[nodiscard]] std::uint64_t whole(std::uint64_t offset, std::size_t size) const;
  [[nodiscard]] std::uint64_t entries_at(std::uint64_t offset) const;

  std::string_view bytes_;
  bool big_endian_;
  bool big_tiff_;
};

/// Lays directories out one after another, little-endian, from some offset in a file on.
class TiffDirectoryWriter {
 public:
  TiffDirectoryWriter(std::uint64_t start, bool big_tiff) : start_(start), big_tiff_(big_tiff) {}

  /// Returns the field that points to it.
  TiffField add(const TiffDirectory& directory);
  /// The start of a file whose only page is that directory.
  [[nodiscard]] std::string header(const TiffField& page) const;
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::uint64_t start_;
  bool big_tiff_;
  std::string bytes_;
};

}  // namespace warplight
