#include "engine/reports/text_table.h"

#include <algorithm>

#include "core/text.h"

namespace warplight {
namespace {

std::size_t letters(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

void TextTable::add(std::vector<std::string> row) {
  // A fused pass's name lists all its steps.
  constexpr std::size_t longest = 42;
  std::string& label = row.at(0);
  if (letters(label) > longest) label = label.substr(0, label.rfind(' ', longest - 2)) + " …";
  rows_.push_back(std::move(row));
}

std::string TextTable::text() const {
  std::vector<std::size_t> widths(rows_.front().size());
  for (std::size_t i = 0; i < widths.size(); ++i) {
    for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) {
      const bool is_heading = row + 1 == rows_.rend();
      if (i < row->size() && (!is_heading || widths[i] > 0))
        widths[i] = std::max(widths[i], letters((*row)[i]));
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths.at(i) == 0) continue;
      const std::string padding(widths[i] - letters(row[i]), ' ');
      text += i == 0 ? row[i] + padding : concat("  ", padding, row[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace warplight
