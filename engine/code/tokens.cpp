#include "engine/code/tokens.h"

#include <algorithm>

#include "core/text.h"

namespace warplight {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_part(char c) { return is_digit(c) || is_identifier({&c, 1}); }

/// Of the token that the text starts with.
std::size_t token_length(std::string_view text) {
  const char first = text.front();
  std::size_t end = 1;
  if (first == '"' || first == '\'') {
    while (end < text.size() && text[end] != first && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return end < text.size() && text[end] == first ? end + 1 : 1;
  }
  const bool is_number = is_digit(first) || (first == '.' && text.size() > 1 && is_digit(text[1]));
  const auto goes_on = [&](char c, char before) {
    const bool signs_exponent = (c == '-' || c == '+') && (before == 'e' || before == 'E');
    return is_word_part(c) || (is_number && (c == '.' || c == '\'' || signs_exponent));
  };
  if (!is_number && !is_word_part(first)) return 1;
  while (end < text.size() && goes_on(text[end], text[end - 1])) ++end;
  return end;
}

}  // namespace

Tokens tokens_of(std::string_view text) {
  Tokens tokens;
  const auto skip_past = [&](std::string_view end) {
    text.remove_prefix(std::min(text.find(end, 2), text.size() - end.size()) + end.size());
  };
  while (!text.empty()) {
    if (text.starts_with("//")) {
      skip_past("\n");
    } else if (text.starts_with("/*")) {
      skip_past("*/");
    } else if (static_cast<unsigned char>(text.front()) <= ' ') {
      text.remove_prefix(1);
    } else {
      text.remove_prefix(tokens.emplace_back(text.substr(0, token_length(text))).size());
    }
  }
  return tokens;
}

std::vector<TokenSpan> comma_parts(TokenSpan tokens, bool in_types) {
  std::vector<TokenSpan> parts;
  int depth = 0;
  std::size_t start = 0;
  std::size_t end = 0;
  for (; end < tokens.size(); ++end) {
    const char sign = tokens[end].front();
    if (contains(in_types ? "([{<" : "([{", {&sign, 1})) ++depth;
    if (contains(in_types ? ")]}>" : ")]}", {&sign, 1}) && --depth < 0) break;
    if (sign != ',' || depth > 0) continue;
    parts.push_back(tokens.subspan(start, end - start));
    start = end + 1;
  }
  if (end > 0) parts.push_back(tokens.subspan(start, end - start));
  return parts;
}

std::string_view text_of(TokenSpan tokens) {
  return tokens.empty() ? std::string_view()
                        : std::string_view(tokens.front().begin(), tokens.back().end());
}

std::string with_directives_changed(std::string_view text, const DirectiveChange& change) {
  const Tokens tokens = tokens_of(text);
  const auto start_of = [&](std::size_t i) -> std::size_t {
    return tokens[i].data() - text.data();
  };
  std::string changed;
  std::size_t copied = 0;
  int line = 1;
  for (std::size_t first = 0, end = 0, counted = 0; first < tokens.size(); first = end) {
    const std::size_t line_end = text.find('\n', start_of(first));
    while (end < tokens.size() && start_of(end) < line_end) ++end;
    line +=
        static_cast<int>(std::ranges::count(text.substr(counted, start_of(first) - counted), '\n'));
    counted = start_of(first);
    if (tokens[first] != "#" || end - first < 2) continue;
    const auto other = change(TokenSpan(tokens).subspan(first + 1, end - first - 1), line);
    if (!other) continue;
    changed += concat(text.substr(copied, start_of(first) - copied), *other);
    copied = start_of(end - 1) + tokens[end - 1].size();
  }
  return concat(changed, text.substr(copied));
}

}  // namespace warplight
