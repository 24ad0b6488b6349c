#include "core/chain/number_input.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"

namespace warplight {
namespace {

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;
       text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)).append(to);
  }
  return result.append(text);
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string_view unsigned_part(std::string_view text) {
  return text.substr(text.starts_with('-') ? 1 : 0);
}

bool groups_thousands(std::string_view text, char separator) {
  const std::vector<std::string_view> groups = split(unsigned_part(text), separator);
  return groups.size() > 1 && groups[0].size() <= 3 && !groups[0].starts_with('0') &&
         std::ranges::all_of(groups, is_digits) &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](std::string_view group) { return group.size() == 3; });
}

/// The parts that are not blank, trimmed.
std::vector<std::string_view> parts_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts = split(text, separator);
  std::ranges::transform(parts, parts.begin(), trimmed);
  std::erase(parts, "");
  return parts;
}

std::vector<std::string_view> cells_of(std::string_view row) {
  if (row.starts_with(',')) row.remove_prefix(1);
  if (row.ends_with(',')) row.remove_suffix(1);
  std::vector<std::string_view> cells = split(row, ',');
  std::ranges::transform(cells, cells.begin(), trimmed);
  // Where blanks part the cells, a comma is inside one, and is refused there.
  const auto has_blank = [](std::string_view cell) {
    return cell.find(' ') != std::string_view::npos;
  };
  if (std::ranges::none_of(cells, has_blank)) return cells;
  cells = parts_of(row, ' ');
  for (std::string_view& cell : cells) cell.remove_suffix(cell.ends_with(',') ? 1 : 0);
  std::erase(cells, "");
  return cells;
}

/// With `;` after each row, and no line ends or brackets.
std::string in_rows(std::string_view typed) {
  std::string text = plain_signs(typed);
  const bool has_inner_brackets = std::ranges::count(text, ']') + std::ranges::count(text, '}') > 1;
  for (const std::string_view opening : {"[", "{"}) text = replaced(text, opening, "");
  for (const std::string_view closing : {"]", "}"})
    text = replaced(text, closing, has_inner_brackets ? ";" : "");
  const std::vector<std::string_view> lines = parts_of(text, '\n');
  const auto all_lines = [&](auto holds) {
    return lines.size() > 1 && std::ranges::all_of(lines, holds);
  };
  const auto inner_semicolons = [](std::string_view line) {
    return std::ranges::count(line, ';') > 0 && !line.ends_with(';') && !line.ends_with(',');
  };
  // A spreadsheet that has decimal commas parts its cells by semicolons.
  if (!has_inner_brackets && all_lines(inner_semicolons))
    return replaced(replaced(text, ";", " "), "\n", ";");
  const bool line_is_row =
      text.find(';') == std::string::npos && all_lines([&](std::string_view line) {
        return !line.ends_with(',') || cells_of(line).size() == cells_of(lines.back()).size();
      });
  return replaced(text, "\n", line_is_row ? ";" : " ");
}

std::vector<std::vector<std::string_view>> table_of(std::string_view rows) {
  std::vector<std::vector<std::string_view>> table;
  for (const std::string_view row : parts_of(rows, ';')) {
    if (row != ",") table.push_back(cells_of(row));
  }
  return table;
}

double cell_value(std::string_view cell) {
  const auto number = [](std::string_view text) {
    const std::string_view bare = text.substr(0, text.size() - 1);
    return typed_number((text.ends_with('f') || text.ends_with('F')) && read_number(bare) ? bare
                                                                                          : text);
  };
  const std::vector<std::string_view> terms = split(cell, '/');
  return terms.size() == 2 && number(terms[1]) != 0 ? number(terms[0]) / number(terms[1])
                                                    : number(cell);
}

}  // namespace

std::string plain_signs(std::string_view typed) {
  std::string text(typed);
  for (const std::string_view minus : {"\u2212", "\u2013"}) text = replaced(text, minus, "-");
  for (const std::string_view blank : {"\u00A0", "\u2009", "\u202F", "\t"})
    text = replaced(text, blank, " ");
  return replaced(text, "\r", "\n");
}

double typed_number(std::string_view text, bool may_be_thousands) {
  const std::string plain = plain_signs(text);
  const std::string pointed = replaced(plain, ",", ".");
  const char separator = pointed == plain ? '.' : ',';
  if (groups_thousands(plain, separator) &&
      (separator == ',' || may_be_thousands || !read_number(plain))) {
    const std::string whole = replaced(pointed, ".", "");
    const std::optional<double> decimal = read_number(pointed);
    throw Error(decimal ? concat(cite(text), " is ambiguous, so write ", whole, " or ", *decimal)
                        : concat(cite(text), " has thousands separators, so write ", whole));
  }
  if (const std::optional<double> number = read_number(plain)) return *number;
  if (read_number(pointed))
    throw Error(concat(cite(text), " has a decimal comma, so write ", pointed));
  throw Error(concat(cite(text), " is not a number"));
}

std::vector<std::vector<double>> typed_rows(std::string_view text) {
  const std::string rows = in_rows(text);
  std::vector<std::vector<double>> values;
  for (const std::vector<std::string_view>& cells : table_of(rows)) {
    std::ranges::transform(cells, std::back_inserter(values.emplace_back()), cell_value);
  }
  return values;
}

std::optional<std::string> as_decimals(std::string_view table) {
  const std::string rows = in_rows(table);
  std::vector<std::string> decimals;
  bool all_below_one = true;
  bool all_end_in_five = true;
  bool telling = false;
  for (const std::vector<std::string_view>& cells : table_of(rows)) {
    if (cells.size() % 2 != 0) return {};
    std::vector<std::string> row;
    for (std::size_t i = 0; i < cells.size(); i += 2) {
      const std::string_view whole = cells[i];
      const std::string_view digits = cells[i + 1];
      if (!is_digits(unsigned_part(whole)) || !is_digits(digits) ||
          whole.end() + 1 != digits.begin() || *whole.end() != ',')
        return {};
      const bool below_one = unsigned_part(whole) == "0";
      all_below_one &= below_one && digits != "0";
      all_end_in_five &= digits.ends_with('5') && whole != digits;
      // Nobody writes a whole number as -0 or 05, and few kernels two wide weigh 0 beside 25.
      telling |= whole == "-0" || (digits.size() > 1 && digits[0] == '0') ||
                 (cells.size() == 2 && below_one && digits != "0" && digits != "1");
      row.push_back(concat(whole, ".", digits));
    }
    decimals.push_back(join(row, ", "));
  }
  telling |= (all_below_one || all_end_in_five) && std::ranges::count(rows, ',') > 1;
  if (decimals.empty() || !telling) return {};
  return join(decimals, "; ");
}

}  // namespace warplight
