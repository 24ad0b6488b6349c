#pragma once

#include <string>
#include <string_view>

#include "core/chain/chain.h"

// The one text form of a chain, for the command line, the clipboard and .chain files.
namespace warplight {

constexpr int chain_format_version = 2;
constexpr std::size_t max_chain_bytes = 1'000'000;
constexpr std::size_t max_chain_steps = 1000;

class ChainError : public Error {
 public:
  ChainError(const std::string& message, std::size_t offset) : Error(message), offset_(offset) {}

  /// Where the word at fault starts, in bytes.
  [[nodiscard]] std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

/// A ChainError gives the line, the column, the cause and the nearest valid name or range.
Chain parse_chain(std::string_view text);
/// Sets one parameter or slider from its value's text, without quotes. It takes and refuses just
/// what a chain's text does. The name is one word, in lower case.
void assign(Step& step, std::string_view name, std::string_view value);

/// With every parameter that has a value spelled out.
std::string step_text(const Step& step);
/// The same without `!`, from, mask, mix and as.
std::string operation_text(const Step& step);
/// On one line, with `|` between the steps, and without comments.
std::string chain_line(const Chain& chain);
/// A step a line, among its comments.
std::string chain_lines(const Chain& chain);
/// As a .chain file holds it: the version, and then those lines.
std::string chain_document(const Chain& chain);
/// An Error if that file would be too long to read back.
void check_chain_limits(const Chain& chain);

}  // namespace warplight
