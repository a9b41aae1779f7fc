#include "emit/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace furl::compiler {
namespace {

bool is_among(std::string_view spaced_words, const std::string& name) {
  return spaced_words.find(" " + name + " ") != std::string_view::npos;
}

bool is_keyword(const std::string& name) {
  return is_among(
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t "
      "char16_t char32_t class co_await co_return co_yield compl concept const const_cast "
      "consteval constexpr constinit continue decltype default defined delete do double "
      "dynamic_cast else enum explicit export extern false float for friend goto if inline int "
      "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
      "public register reinterpret_cast requires return short signed sizeof static static_assert "
      "static_cast struct switch template this thread_local throw true try typedef typeid typename "
      "typeof union unsigned using virtual void volatile wchar_t while xor xor_eq ",
      name);
}

// Macros are in capitals, but for a few of the C library's. Setting aside every name would bury
// the top of each generated file.
bool looks_like_macro(const std::string& name) {
  const bool has_lower_case =
      std::ranges::any_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
  return (!has_lower_case && name.size() > 1) || name.starts_with('_') ||
         is_among(
             " I alloca assert complex errno h_errno linux offsetof sa_handler sched_priority "
             "stdin stdout stderr unix ",
             name);
}

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (const auto* end = text.begin(); end != text.end();) {
    const auto* const start = std::find_if(end, text.end(), is_word_character);
    end = std::find_if_not(start, text.end(), is_word_character);
    words.emplace_back(start, end);
  }
  return words;
}

Names::Names(const Program& program, std::string_view source)
    : graph_name_(program.graph_name.substr(program.graph_name.rfind(':') + 1)) {
  for (const Global& global : program.globals) declared_.insert(global.name.text);
  for (const TaskClass& task_class : program.classes) {
    for (const Definition& local : task_class.definitions) declared_.insert(local.name.text);
    for (const Flow& flow : task_class.flows) declared_.insert(flow.name.text);
  }
  std::string previous;
  for (std::string& word : words_of(source)) {
    if (previous == "define") defined_.insert(word);
    previous = *taken_.insert(std::move(word)).first;
  }
}

std::string Names::user(const std::string& name) {
  // Not own(): a body may well mention `new_`, since that is how it reaches a local `new`.
  if (is_keyword(name) || name == graph_name_) return provided(name + "_");
  if (name.find('.') != std::string::npos) return own(name);
  if (looks_like_macro(name) || defined_.contains(name)) possible_macros_.insert(name);
  return name;
}

std::string Names::provided(std::string name) const {
  while (declared_.contains(name)) name += "_";
  return name;
}

std::string Names::own(const std::string& key, std::string wanted) {
  if (const auto known = own_.find(key); known != own_.end()) return known->second;
  std::ranges::replace(wanted, '.', '_');
  std::string name = wanted;
  for (int attempt = 2; taken_.contains(name) || is_keyword(name); ++attempt) {
    name = fmt::format("{}{}", wanted, attempt);
  }
  taken_.insert(name);
  return own_[key] = name;
}

std::string Names::variable(const std::string& hint) {
  return own(fmt::format("{} #{}", hint, variables_[hint]++), hint);
}

}  // namespace furl::compiler
