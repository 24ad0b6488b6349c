#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Enough of C++'s grammar to find a few things in the user's code without compiling it.
namespace warplight {

/// Views of the text: names, numbers, literals with their quotes, and other signs one by one.
using Tokens = std::vector<std::string_view>;
using TokenSpan = std::span<const std::string_view>;

/// Comments are left out.
Tokens tokens_of(std::string_view text);

/// The parts between the commas that lie outside all brackets. They end at the first closing
/// bracket that was not opened, or with the tokens. Angle brackets count only `in_types`.
std::vector<TokenSpan> comma_parts(TokenSpan tokens, bool in_types = false);

/// The text from the first to the last of them.
std::string_view text_of(TokenSpan tokens);

/// Given a directive's tokens after its `#`, and its line from 1, it may give other text for it.
using DirectiveChange = std::function<std::optional<std::string>(TokenSpan words, int line)>;
std::string with_directives_changed(std::string_view text, const DirectiveChange& change);

}  // namespace warplight
