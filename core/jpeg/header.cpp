#include "core/jpeg/header.h"

#include <map>
#include <numeric>
#include <vector>

namespace warplight::jpeg {
namespace {

using namespace std::string_view_literals;

/// Unwinds the reading of a file that is left to libjpeg.
struct Unusual : std::exception {};

void require(bool holds) {
  if (!holds) throw Unusual{};
}

class Fields {
 public:
  explicit Fields(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  std::string_view take(std::size_t count) {
    require(count <= rest_.size());
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  int byte() { return static_cast<std::uint8_t>(take(1).front()); }
  int word() {
    const int high = byte();
    return high << 8 | byte();
  }

 private:
  std::string_view rest_;
};

enum Marker {
  baseline_frame = 0xC0,
  extended_frame = 0xC1,
  huffman_tables = 0xC4,
  start_of_scan = 0xDA,
  quantisation_tables = 0xDB,
  restart_interval = 0xDD,
  jfif = 0xE0,
  adobe = 0xEE,
  last_application = 0xEF,
  comment = 0xFE,
};

class HeaderReader {
 public:
  Header read(std::string_view file);

 private:
  struct Component {
    int id;
    int steps;
  };

  void read_frame(Fields& fields);
  void read_steps(Fields& fields);
  void read_code(Fields& fields);
  void read_scan(Fields& fields);
  void read_other(int marker, std::string_view data);

  Header header_;
  std::vector<Component> components_;
  std::map<int, std::array<std::uint16_t, block_samples>> steps_;
  std::map<int, HuffmanCode> codes_;
  bool is_ycbcr_ = true;
};

constexpr int most_tables = 4;
constexpr int ac_class = 0x10;

void HeaderReader::read_frame(Fields& fields) {
  Frame& frame = header_.frame;
  require(components_.empty() && fields.byte() == 8);
  frame.size.height = fields.word();
  frame.size.width = fields.word();
  frame.components = fields.byte();
  require(frame.size.area() > 0 && (frame.components == 1 || frame.components == 3));
  for (int i = 0; i < frame.components; ++i) {
    const int id = fields.byte();
    const int sampling = fields.byte();
    const int across = sampling >> 4;
    const int down = sampling & 15;
    const int most = i == 0 ? 2 : 1;
    require(across >= 1 && across <= most && down >= 1 && down <= most);
    // A lone component has one block to an MCU, whatever it states.
    if (i == 0 && frame.components > 1) {
      frame.across = across;
      frame.down = down;
    }
    require(std::ranges::count(components_, id, &Component::id) == 0);
    components_.push_back({id, fields.byte()});
  }
  // libjpeg takes these names for RGB, and does not interpolate chroma that is two samples wide.
  require(components_.front().id != 'R' && (frame.across == 1 || frame.chroma_size().width > 2));
}

void HeaderReader::read_steps(Fields& fields) {
  const int kind = fields.byte();
  require(kind >> 4 <= 1 && (kind & 15) < most_tables);
  for (std::uint16_t& step : steps_[kind & 15]) {
    step = kind >> 4 == 0 ? fields.byte() : fields.word();
    require(step > 0);
  }
}

void HeaderReader::read_code(Fields& fields) {
  const int kind = fields.byte();
  require((kind & ~ac_class) < most_tables);
  const std::string_view counts = fields.take(longest_code);
  const std::string_view symbols =
      fields.take(std::accumulate(counts.begin(), counts.end(), std::size_t{0},
                                  [](std::size_t sum, std::uint8_t count) { return sum + count; }));
  const std::optional<HuffmanCode> code = HuffmanCode::of(counts, symbols);
  const auto is_a_length = [](std::uint8_t symbol) { return symbol < 16; };
  if (!code || (kind < ac_class && !std::ranges::all_of(symbols, is_a_length))) throw Unusual{};
  codes_.insert_or_assign(kind, *code);
}

void HeaderReader::read_scan(Fields& fields) {
  require(!components_.empty() && fields.byte() == header_.frame.components);
  for (std::size_t i = 0; i < components_.size(); ++i) {
    require(fields.byte() == components_[i].id && steps_.contains(components_[i].steps));
    header_.frame.steps.at(i) = steps_.at(components_[i].steps);
    const int choice = fields.byte();
    const std::array<int, 2> kinds = {choice >> 4, ac_class | (choice & 15)};
    for (std::size_t ac = 0; ac < kinds.size(); ++ac) {
      require(codes_.contains(kinds.at(ac)));
      header_.codebooks.at(i).at(ac) = codes_.at(kinds.at(ac)).reading;
      header_.codewords.at(i).at(ac) = codes_.at(kinds.at(ac)).writing;
    }
  }
  constexpr std::string_view every_coefficient_whole = "\0\x3F\0"sv;
  require(fields.take(3) == every_coefficient_whole);
}

void HeaderReader::read_other(int marker, std::string_view data) {
  require(marker == comment || (marker >= jfif && marker <= last_application));
  if (marker == jfif && data.starts_with("JFIF\0"sv)) require(data.substr(5).starts_with('\1'));
  constexpr std::size_t transform = 11;
  constexpr char ycbcr = 1;
  if (marker == adobe && data.starts_with("Adobe") && data.size() > transform)
    is_ycbcr_ = data[transform] == ycbcr;
}

Header HeaderReader::read(std::string_view file) {
  Fields whole(file);
  require(whole.take(2) == "\xFF\xD8");
  for (int marker = 0; marker != start_of_scan;) {
    require(whole.byte() == 0xFF);
    for (marker = 0xFF; marker == 0xFF;) marker = whole.byte();
    const int length = whole.word();
    require(length >= 2);
    const std::size_t offset = file.size() - whole.rest().size();
    Fields fields(whole.take(length - 2));
    if (marker == baseline_frame || marker == extended_frame) {
      header_.size_offset = offset + 1;
      read_frame(fields);
    } else if (marker == quantisation_tables) {
      while (!fields.rest().empty()) read_steps(fields);
    } else if (marker == huffman_tables) {
      while (!fields.rest().empty()) read_code(fields);
    } else if (marker == restart_interval) {
      header_.restart_interval = fields.word();
    } else if (marker == start_of_scan) {
      read_scan(fields);
    } else {
      read_other(marker, fields.take(length - 2));
    }
    require(fields.rest().empty());
  }
  require(is_ycbcr_ || header_.frame.components == 1);
  header_.bytes = file.substr(0, file.size() - whole.rest().size());
  return header_;
}

}  // namespace

std::optional<Header> Header::of(std::string_view file) try {
  return HeaderReader().read(file);
} catch (const Unusual&) {
  return std::nullopt;
}

}  // namespace warplight::jpeg
