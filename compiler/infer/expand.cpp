#include "infer/expand.hpp"

#include <algorithm>
#include <map>

#include "analysis/declarations.hpp"
#include "analysis/expression.hpp"
#include "analysis/jdf_text.hpp"
#include "infer/awaiting.hpp"
#include "syntax/token_list.hpp"

namespace furl::compiler {
namespace {

using Kind = Parser::token;
using Lines = std::vector<std::string>;

constexpr const char* blanks = " \t\f\v";

/// Collects changes to a source, at offsets into its original text.
class Editor {
 public:
  explicit Editor(const Source& source) : text_(source.text) {
    Diagnostics none(source);
    tokens_ = scan(source, none);
    for (std::size_t i = 0; i < text_.size(); ++i) {
      if (text_[i] == '\n') line_starts_.push_back(i + 1);
    }
  }

  void remove_option(const Property& option) {
    std::size_t begin =
        begin_of(std::prev(first_token_from(begin_of(option.name.location)))->location);
    auto last = std::prev(first_token_from(end_of(option.value.location)));
    while (std::next(last)->kind == Kind::RIGHT_PARENTHESIS) ++last;
    std::size_t end =
        std::min(text_.find_first_not_of(blanks, end_of(last->location)), text_.size());
    if (end == line_end(end)) {
      begin = line_start(begin);
      end = std::min(end + 1, text_.size());
      // Of the blank lines around it, one is enough.
      if (text_.substr(0, begin).ends_with("\n\n") && text_[end] == '\n') ++end;
    }
    edits_[begin] = {end, ""};
  }

  /// After the flow's last input, with the arrows under its first one.
  void add_outputs(const Flow& flow, const Lines& outputs) {
    const Dependency* first = nullptr;
    const Location* last = &flow.name.location;
    for (const Dependency& dependency : flow.dependencies) {
      if (first == nullptr && !dependency.is_inferred) first = &dependency;
      if (dependency.is_input) last = &dependency.location;
    }
    const std::size_t end = end_with_properties(*last);
    const std::string margin = "\n" + (first != nullptr ? margin_before(begin_of(first->location))
                                                        : margin_before(end) + " ");
    std::string rest;
    for (std::size_t i = 1; i < outputs.size(); ++i) rest += margin + outputs[i];

    if (last != &flow.name.location) {
      insert(after_comment(end), margin + outputs[0] + rest);
    } else if (first != nullptr) {
      insert(begin_of(first->location), outputs[0] + rest + margin);
    } else {
      overwrite_blanks(end, " " + outputs[0]);
      insert(after_comment(end), rest);
    }
  }

  [[nodiscard]] std::string result() const {
    std::string result;
    std::size_t done = 0;
    for (const auto& [begin, edit] : edits_) {
      result += text_.substr(done, begin - done) + edit.text;
      done = edit.end;
    }
    return result + text_.substr(done);
  }

 private:
  struct Edit {
    std::size_t end = 0;
    std::string text;
  };

  void insert(std::size_t at, const std::string& text) {
    edits_[at].end = at;
    edits_[at].text += text;
  }

  /// Inserts, and keeps what follows in its column if there is room.
  void overwrite_blanks(std::size_t at, const std::string& text) {
    insert(at, text);
    if (text_.find_first_not_of(' ', at) > at + text.size()) edits_[at].end += text.size();
  }

  [[nodiscard]] std::size_t begin_of(const Location& at) const {
    return line_starts_[at.line - 1] + at.column - 1;
  }
  [[nodiscard]] std::size_t end_of(const Location& at) const {
    return line_starts_[at.end_line - 1] + at.end_column - 1;
  }
  [[nodiscard]] std::size_t line_start(std::size_t at) const {
    return *std::prev(std::ranges::upper_bound(line_starts_, at));
  }
  [[nodiscard]] std::size_t line_end(std::size_t at) const {
    return std::min(text_.find('\n', at), text_.size());
  }

  [[nodiscard]] std::vector<Token>::const_iterator first_token_from(std::size_t at) const {
    return std::partition_point(tokens_.begin(), std::prev(tokens_.end()),
                                [&](const Token& token) { return begin_of(token.location) < at; });
  }

  [[nodiscard]] std::size_t end_with_properties(const Location& location) const {
    const auto next = first_token_from(end_of(location));
    if (next->kind != Kind::LEFT_BRACKET) return end_of(location);
    return end_of(
        std::ranges::find(next, tokens_.end(), Kind::RIGHT_BRACKET, &Token::kind)->location);
  }

  /// The end of the line, if only a comment that ends there follows `at`.
  [[nodiscard]] std::size_t after_comment(std::size_t at) const {
    if (begin_of(first_token_from(at)->location) < line_end(at)) return at;
    const std::string rest = text_.substr(at, line_end(at) - at);
    const std::size_t opener = rest.rfind("/*");
    const bool goes_on =
        opener != std::string::npos && rest.find("*/", opener + 2) == std::string::npos;
    return goes_on ? at : line_end(at);
  }

  /// Blanks as wide as what precedes `at` on its line.
  [[nodiscard]] std::string margin_before(std::size_t at) const {
    std::string margin;
    for (std::size_t i = line_start(at); i < at; ++i) {
      const bool continues_character = (text_[i] & 0xC0) == 0x80;
      if (!continues_character) margin += text_[i] == '\t' ? '\t' : ' ';
    }
    return margin;
  }

  const std::string& text_;
  std::vector<Token> tokens_;
  std::vector<std::size_t> line_starts_{0};
  std::map<std::size_t, Edit> edits_;
};

std::map<const Flow*, Lines> missing_outputs(const Program& program) {
  std::map<const Flow*, Lines> outputs;
  for (const TaskClass& task_class : program.classes) {
    for (const Flow& flow : task_class.flows) {
      for (const Dependency& output : flow.dependencies) {
        if (output.is_inferred) outputs[&flow].push_back(output_text(output));
      }
    }
  }
  // An input that never applies has no edges, but without the option it still needs another end.
  for (const infer::Awaiting& awaiting : infer::unanswered_inputs(program)) {
    Dependency never = infer::blank_output(program, awaiting);
    never.guard = number(0);
    const std::string text = output_text(never);
    const Endpoint& source = *awaiting.source;
    Lines& lines = outputs[&program.classes[source.target].flows[source.target_flow]];
    if (std::ranges::count(lines, text) == 0) lines.push_back(text);
  }
  return outputs;
}

}  // namespace

std::string expanded_text(const Program& program, const Source& source) {
  if (!infers_outputs(program)) return source.text;
  Editor editor(source);
  for (const Property& option : program.options) {
    if (option.name.text == "infer_outputs") editor.remove_option(option);
  }
  for (const auto& [flow, outputs] : missing_outputs(program)) editor.add_outputs(*flow, outputs);
  return editor.result();
}

}  // namespace furl::compiler
