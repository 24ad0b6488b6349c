#include "engine/code/expression.h"

#include <cmath>
#include <cstring>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace warplight {
namespace {

class Evaluator {
 public:
  Evaluator(TokenSpan tokens, const Variables& variables)
      : text_(text_of(tokens)), rest_(tokens), variables_(variables) {}

  Number whole() && {
    constexpr std::size_t longest = 500;
    if (rest_.size() > longest) refuse();
    const Number result = sum();
    if (!rest_.empty()) refuse();
    if (!std::isfinite(result.value)) throw Error(concat(cite(text_), " divides by zero"));
    return result;
  }

 private:
  [[noreturn]] void refuse() const {
    throw Error(concat(cite(text_), " is not a number or plain arithmetic"));
  }
  std::string_view next() {
    if (rest_.empty()) refuse();
    return std::exchange(rest_, rest_.subspan(1)).front();
  }
  /// The sign that comes next, if it is one of these.
  char take(std::string_view signs) {
    const bool comes =
        !rest_.empty() && rest_.front().size() == 1 && contains(signs, rest_.front());
    return comes ? next().front() : '\0';
  }

  Number sum() {
    Number left = product();
    while (const char sign = take("+-")) {
      const Number right = product();
      left = {left.value + (sign == '+' ? right.value : -right.value),
              left.is_whole && right.is_whole};
    }
    return left;
  }

  Number product() {
    Number left = term();
    while (const char sign = take("*/%")) {
      const Number right = term();
      left.is_whole &= right.is_whole;
      left.value = sign == '*'   ? left.value * right.value
                   : sign == '/' ? left.value / right.value
                                 : std::fmod(left.value, right.value);
      if (left.is_whole) left.value = std::trunc(left.value);
    }
    return left;
  }

  Number term() {
    const std::string_view word = next();
    if (word == "-" || word == "+") {
      const Number number = term();
      return {word == "-" ? -number.value : number.value, number.is_whole};
    }
    if (word == "(") {
      const Number inside = sum();
      if (take(")") == '\0') refuse();
      return inside;
    }
    if (word == "sizeof") return size_of_type();
    if (is_identifier(word))
      return variable(take(".") != '\0' ? concat(word, '.', next()) : std::string(word));
    const auto value = read_number(word.substr(0, word.find_last_not_of("fFuU") + 1));
    if (!value) refuse();
    return {*value, word.find_first_of(".eE") == std::string_view::npos};
  }

  Number size_of_type() {
    if (take("(") == '\0') refuse();
    Tokens words;
    while (take(")") == '\0') words.push_back(next());
    const std::optional<ElementType> type = element_type(join(words, " "));
    if (!type) refuse();
    return {static_cast<double>(type->bytes())};
  }

  [[nodiscard]] Number variable(const std::string& name) const {
    if (variables_.contains(name)) return variables_.at(name);
    if (name == "true" || name == "false") return {name == "true" ? 1. : 0.};
    if (variables_.empty()) refuse();
    std::vector<std::string_view> names;
    for (const auto& [known, value] : variables_) names.push_back(known);
    throw Error(concat(cite(name), " has no value; the nearest name is ", nearest(name, names)));
  }

  std::string_view text_;
  TokenSpan rest_;
  const Variables& variables_;
};

template <class Value>
std::string bytes_of(Value value) {
  std::string bytes(sizeof value, '\0');
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

}  // namespace

Number evaluate(TokenSpan tokens, const Variables& variables) {
  return Evaluator(tokens, variables).whole();
}

std::string ElementType::encoded(double value) const {
  if (kind == Kind::real)
    return lane_bytes == 4 ? bytes_of(static_cast<float>(value)) : bytes_of(value);
  const double end =
      std::ldexp(1, std::min(8 * lane_bytes - (kind == Kind::signed_integer ? 1 : 0), 63));
  if (value != std::floor(value) || value >= end ||
      value < (kind == Kind::signed_integer ? -end : 0))
    throw Error(concat(value, " does not fit its type"));
  // Every host of a CUDA device has its low bytes first.
  return bytes_of(static_cast<std::int64_t>(value)).substr(0, lane_bytes);
}

std::optional<ElementType> element_type(std::string_view name) {
  using Kind = ElementType::Kind;
  static const std::map<std::string_view, int> widths = {
      {"bool", 1},  {"char", 1},      {"short", 2},    {"int", 4},   {"long", 8},
      {"float", 4}, {"long long", 8}, {"longlong", 8}, {"double", 8}};
  ElementType type{Kind::signed_integer};
  if (!name.empty() && name.back() >= '1' && name.back() <= '4') {
    type.lanes = name.back() - '0';
    name.remove_suffix(1);
  }
  for (const std::string_view prefix : {"signed ", "unsigned ", "u"}) {
    if (!name.starts_with(prefix)) continue;
    name.remove_prefix(prefix.size());
    if (prefix.front() == 'u') type.kind = Kind::unsigned_integer;
  }
  if (!widths.contains(name)) return std::nullopt;
  if (name == "float" || name == "double") type.kind = Kind::real;
  type.lane_bytes = widths.at(name);
  return type;
}

}  // namespace warplight
