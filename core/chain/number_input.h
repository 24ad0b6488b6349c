#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Numbers and tables of them, as people type and paste them.
namespace warplight {

/// With the minus signs and blanks of typeset text as plain ones.
std::string plain_signs(std::string_view typed);

/// An Error that names the cause, if it is no number or could be two. With `may_be_thousands`, a
/// point before three zeros is in doubt too, as in 2.000.
double typed_number(std::string_view text, bool may_be_thousands = false);

/// Cells are parted by commas or blanks, and rows by semicolons, line ends or brackets. A cell may
/// be a fraction, or end in C's f. The rows may be ragged.
std::vector<std::vector<double>> typed_rows(std::string_view text);

/// Whether a valid table of whole numbers, such as "0,25; 0,5; 0,25", reads more likely as half
/// as many numbers with decimal commas. If so, it gives them with points.
std::optional<std::string> as_decimals(std::string_view table);

}  // namespace warplight
