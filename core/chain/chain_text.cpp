#include "core/chain/chain_text.h"

#include <array>
#include <set>
#include <utility>

#include "core/chain/home_path.h"
#include "core/chain/number_input.h"

namespace warplight {
namespace {

constexpr std::string_view version_prefix = "# warplight chain ";
constexpr std::string_view ends_value = " \t\r\n|";
constexpr std::string_view ends_name = " \t\r\n|=#";
// Web pages and word processors put these in place of a space and of straight quotes.
constexpr std::string_view no_break_space = "\u00A0";
constexpr std::array<std::array<std::string_view, 2>, 4> quotes = {
    {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}}};

void check_step_count(const Chain& chain) {
  if (chain.size() <= max_chain_steps) return;
  throw Error(
      concat("the chain has ", chain.size(), " steps; the limit is ", max_chain_steps, " steps"));
}

void check_length(std::string_view text) {
  if (text.size() <= max_chain_bytes) return;
  throw Error(concat("the chain is ", text.size(), " bytes long; the limit is 1 MB"));
}

void refuse_decimal_commas(std::string_view table) {
  if (const auto decimals = as_decimals(table)) {
    throw Error(concat(cite(table), " is ambiguous: for decimals write ", cite(*decimals),
                       ", and for whole numbers put a space after each comma"));
  }
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Chain parse() {
    Chain chain;
    std::vector<std::string> waiting;
    try {
      for (; skip_blanks(), at_ < text_.size(); ++at_) {
        const bool has_step = !at_step_end();
        if (has_step) {
          chain.push_back(step());
          (chain.size() == 1 ? chain.opening_comments : chain.back().comments_above) =
              std::exchange(waiting, {});
        }
        if (next() != '#') continue;
        const std::string words(trimmed(read_until("\r\n")));
        if (read_version(words)) continue;
        (has_step ? chain.back().comment : waiting.emplace_back()) = words;
      }
      (chain.empty() ? chain.opening_comments : chain.closing_comments) = waiting;
      check_step_count(chain);
    } catch (const Error& error) {
      throw ChainError(concat(place(), ": ", error.what()), token_);
    }
    return chain;
  }

  /// For a text of one step. Its errors name no line or column.
  Step lone_step() { return step(); }

 private:
  /// The end of the text reads as a line end.
  [[nodiscard]] char next() const { return at_ < text_.size() ? text_[at_] : '\n'; }
  [[nodiscard]] bool at_step_end() const {
    return next() == '|' || next() == '\n' || next() == '\r' || next() == '#';
  }

  [[nodiscard]] bool comes(std::string_view expected) const {
    return at_ < text_.size() && text_.substr(at_).starts_with(expected);
  }

  void skip_blanks() {
    while (next() == ' ' || next() == '\t' || comes(no_break_space))
      at_ += comes(no_break_space) ? no_break_space.size() : 1;
  }

  std::string_view read_until(std::string_view enders) {
    token_ = at_;
    at_ = std::min(text_.find_first_of(enders, at_), text_.size());
    return text_.substr(token_, at_ - token_);
  }

  /// It also ends at a blank.
  std::string_view read_word(std::string_view enders) {
    const auto ends = [&] {
      return enders.find(next()) != std::string_view::npos || comes(no_break_space);
    };
    token_ = at_;
    while (!ends()) ++at_;
    return text_.substr(token_, at_ - token_);
  }

  [[nodiscard]] std::string place() const {
    int line = 1;
    int column = 1;
    for (std::size_t i = 0; i < token_; ++i) {
      const bool continues_character = (text_[i] & 0xC0) == 0x80;
      if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) {
        ++line;
        column = 1;
      } else if (!continues_character) {
        ++column;
      }
    }
    return concat("line ", line, ", column ", column);
  }

  /// Whether the comment states the version.
  bool read_version(const std::string& comment) {
    const std::string words = lower_case(comment);
    if (!words.starts_with(version_prefix)) return false;
    const auto version =
        read_number(trimmed(std::string_view(words).substr(version_prefix.size())));
    if (version && *version > chain_format_version) {
      throw Error(concat("this is chain format ", *version, ", and this Warplight reads up to ",
                         chain_format_version, "; a later release is needed"));
    }
    if (version) is_version_1_ = *version < 2;
    return version.has_value();
  }

  Step step() {
    const bool switched_off = next() == '!';
    if (switched_off) ++at_;
    skip_blanks();
    Step step(operation_named(read_word(ends_name)));
    step.enabled = !switched_off;
    std::set<std::size_t> given;
    try {
      while (skip_blanks(), !at_step_end()) assignment(step, given);
      derive_untyped(step, given);
      // Saved files of version 1 hold whole numbers in that form, and spell out every parameter.
      const bool is_as_saved = is_version_1_ && given.size() == step.operation().parameters.size();
      if (const auto grid = std::exchange(typed_grid_, {}); grid && !is_as_saved) {
        token_ = grid->first;
        refuse_decimal_commas(grid->second);
      }
    } catch (const Error& error) {
      throw Error(concat(step.operation().name, ": ", error.what()));
    }
    if (step.has("as")) references_.insert(concat('@', step.text("as")));
    return step;
  }

  static void derive_untyped(Step& step, const std::set<std::size_t>& given) {
    const auto is_set = [&](std::string_view name) { return step.has(name); };
    for (std::size_t i = 0; i < step.parameters().size(); ++i) {
      if (!given.contains(i) && std::ranges::any_of(step.parameters()[i].follows, is_set))
        step.set(i, 0.);
    }
  }

  void assignment(Step& step, std::set<std::size_t>& given) {
    const std::vector<Parameter>& table = step.parameters();
    const std::string name = lower_case(read_word(ends_name));
    const std::size_t index = parameter_index(step.operation(), name);
    const bool is_slider = table[index].kind == ParameterKind::sliders;
    if (!given.insert(index).second && !is_slider) throw Error(concat(name, " is given twice"));
    skip_blanks();
    if (next() != '=') throw Error(concat(name, " needs a value, as in ", name, "=VALUE"));
    ++at_;
    if (is_slider) return slider_assignment(step, name);
    const std::string typed = value_token(table[index].is_file());
    Value value =
        names_a_result(table[index], typed) ? parse_name(typed) : parse_value(table[index], typed);
    // Its commas could be decimal ones only if it may have half as many columns.
    if (const auto* grid = std::get_if<Grid>(&value);
        grid != nullptr && table[index].kind == ParameterKind::grid &&
        table[index].columns.contains(grid->columns / 2.))
      typed_grid_ = {token_, typed};
    const auto conflict = step.conflicting_parameter(index);
    if (conflict && !std::holds_alternative<Unset>(value)) {
      throw Error(concat("give ", table[*conflict].name, " or ", name, ", not both"));
    }
    step.set(index, std::move(value));
  }

  /// Whether the code declares it is known only once that is loaded.
  void slider_assignment(Step& step, const std::string& name) {
    SliderValues values;
    if (step.has(any_slider)) values = std::get<SliderValues>(step.value(any_slider));
    if (!values.emplace(name, typed_number(trimmed(value_token(false)), false)).second)
      throw Error(concat(name, " is given twice"));
    step.set(any_slider, std::move(values));
  }

  /// For the value that has just been read, where a path could stand too.
  [[nodiscard]] bool names_a_result(const Parameter& parameter, std::string_view typed) const {
    if (parameter.kind != ParameterKind::image || !is_reference(typed) || text_[token_] != '@')
      return false;
    if (!is_version_1_ || parameter.name != "image") return true;
    if (!references_.contains(lower_case(typed))) return false;
    throw Error(concat(cite(typed), " is a path in chain format 1; make the first line \"",
                       version_prefix, chain_format_version, "\" to use names"));
  }

  [[nodiscard]] std::size_t parameter_index(const Operation& operation,
                                            const std::string& name) const {
    if (const auto index = operation.find_parameter(name)) return *index;
    if (std::ranges::count(operations(), name, &Operation::name) > 0 && next() != '=') {
      throw Error(concat(cite(name), " is an operation; put | or a line end before it"));
    }
    if (const auto sliders = operation.find_parameter(any_slider); sliders && is_identifier(name))
      return *sliders;
    std::vector<std::string_view> names;
    for (const Parameter& parameter : operation.parameters) names.push_back(parameter.name);
    constexpr std::string_view common = "from, mask, mix and as";
    if (names.empty()) {
      throw Error(concat("it takes no parameters, but was given ", cite(name),
                         "; every step takes ", common));
    }
    if (name.find_first_of("0123456789./") != std::string::npos) {
      throw Error(concat(cite(name), " has no name before it; write NAME=VALUE, where NAME is ",
                         alternatives(names), ", and put quotes round a value with spaces"));
    }
    throw Error(concat("unknown parameter ", cite(name), "; it takes ", alternatives(names),
                       ", besides ", common));
  }

  std::string value_token(bool is_path) {
    const std::size_t after_sign = at_;
    skip_blanks();
    for (const auto& [opening, closing] : quotes) {
      if (comes(opening)) return quoted_token(opening, closing);
    }
    const std::size_t start = at_;
    const std::string_view word = at_step_end() ? read_until("|\r\n#") : bare_value(is_path);
    // In "width= height=480", the word after the blank is the next assignment.
    if (start > after_sign && word.find('=') != std::string_view::npos) {
      at_ = start;
      return {};
    }
    return with_home(std::string(word));
  }

  /// A `#` starts a comment. It may also be part of a path, unless words follow it that could not
  /// be more of the chain.
  std::string_view bare_value(bool is_path) {
    if (!is_path) return read_word(concat(ends_value, '#'));
    const std::size_t start = at_;
    const std::string_view word = read_word(ends_value);
    if (const std::string_view name = word.substr(0, word.find('#'));
        !is_version_1_ && references_.contains(lower_case(name))) {
      at_ = start + name.size();
      return name;
    }
    const std::string_view rest =
        trimmed(text_.substr(at_, text_.find_first_of("\r\n|#", at_) - at_));
    if (!word.ends_with('#') || rest.empty() || rest.find('=') != std::string_view::npos)
      return word;
    --at_;
    return word.substr(0, word.size() - 1);
  }

  /// A quote is doubled to stand for itself, which leaves the backslashes of a path alone.
  std::string quoted_token(std::string_view opening, std::string_view quote) {
    token_ = at_;
    at_ += opening.size();
    std::string value;
    while (true) {
      const std::size_t end = text_.find(quote, at_);
      if (end == std::string_view::npos) throw Error("this quote is never closed");
      value += text_.substr(at_, end - at_);
      at_ = end + quote.size();
      if (!comes(quote)) return value;
      value += quote;
      at_ += quote.size();
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  bool is_version_1_ = false;
  /// The names so far, each with its `@`.
  std::set<std::string> references_ = {concat('@', source_name)};
  std::size_t token_ = 0;  ///< Where the last token began, which is where an error points.
  std::optional<std::pair<std::size_t, std::string>> typed_grid_;  ///< This step's, and its place.
};

std::string in_quotes(std::string_view value) {
  return concat('"', join(split(value, '"'), "\"\""), '"');
}

/// The operation's name, and the values among the first `count` that are set.
std::string assignments_text(const Step& step, std::size_t count) {
  std::string text(step.operation().name);
  for (std::size_t i = 0; i < count; ++i) {
    const Parameter& parameter = step.parameters()[i];
    const Value& value = step.values()[i];
    if (std::holds_alternative<Unset>(value)) continue;
    const std::string typed = value_text(parameter, value);
    const bool is_one_word = is_identifier("_" + typed);
    const bool quoted = std::holds_alternative<File>(value) ||
                        std::holds_alternative<Grid>(value) ||
                        std::holds_alternative<Strokes>(value) ||
                        (std::holds_alternative<std::string>(value) && !is_one_word);
    const std::string name =
        parameter.kind == ParameterKind::sliders ? "" : concat(parameter.name, '=');
    text += concat(' ', name, quoted ? in_quotes(typed) : typed);
  }
  return text;
}

}  // namespace

Chain parse_chain(std::string_view text) {
  check_length(text);
  return Parser(plain_text(text, "the chain")).parse();
}

void assign(Step& step, std::string_view name, std::string_view value) {
  const bool is_name = value.starts_with('@') && is_reference(value);
  const std::string text = concat(step.operation().name, ' ', name, '=',
                                  is_name ? concat('@', parse_name(value).text) : in_quotes(value));
  check_length(text);
  const Step parsed = Parser(plain_text(text, "the value")).lone_step();
  if (step.operation().find_parameter(name)) return step.set(name, parsed.value(name));
  auto sliders = std::get<SliderValues>(parsed.value(any_slider));
  if (step.has(any_slider))
    sliders.merge(SliderValues(std::get<SliderValues>(step.value(any_slider))));
  step.set(any_slider, sliders);
}

std::string step_text(const Step& step) {
  return concat(step.enabled ? "" : "!", assignments_text(step, step.values().size()));
}

std::string operation_text(const Step& step) {
  return assignments_text(step, step.operation().parameters.size());
}

std::string chain_line(const Chain& chain) {
  std::vector<std::string> steps;
  for (const Step& step : chain) steps.push_back(step_text(step));
  return join(steps, " | ");
}

std::string chain_lines(const Chain& chain) {
  std::string text;
  const auto add = [&](const std::vector<std::string>& comments) {
    for (const std::string& comment : comments) text += comment + '\n';
  };
  add(chain.opening_comments);
  for (const Step& step : chain) {
    add(step.comments_above);
    text += concat(step_text(step), step.comment.empty() ? "" : "  ", step.comment, '\n');
  }
  add(chain.closing_comments);
  return text;
}

std::string chain_document(const Chain& chain) {
  return concat(version_prefix, chain_format_version, '\n', chain_lines(chain));
}

void check_chain_limits(const Chain& chain) {
  check_step_count(chain);
  check_length(chain_document(chain));
}

}  // namespace warplight
