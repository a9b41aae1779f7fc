#include "analysis/cpp_type.hpp"

#include <algorithm>
#include <charconv>

namespace furl::compiler {
namespace {

using Kind = CppType::Kind;

bool strip_prefix(std::string& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trimmed(text.substr(prefix.size()));
  return true;
}

bool strip_suffix(std::string& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  const std::string rest = text.substr(0, text.size() - suffix.size());
  const bool cuts_word =
      is_identifier(suffix) && !rest.empty() && is_identifier_character(rest.back());
  if (!cuts_word) text = trimmed(rest);
  return !cuts_word;
}

/// One spelling for each built-in type, or nothing for any other type.
std::string built_in(std::string_view base) {
  std::vector<std::string> words = split_list(base, ' ');
  std::erase(words, "");
  if (words.empty() || !std::all_of(words.begin(), words.end(), is_type_keyword)) return {};
  std::erase(words, "int");
  if (std::count(words.begin(), words.end(), "char") == 0) std::erase(words, "signed");
  std::sort(words.begin(), words.end());
  std::string spelling;
  for (const std::string& word : words) spelling += word;
  return spelling.empty() ? "int" : spelling;
}

bool is_integer_alias(std::string name) {
  if (name == "furl::Index") return true;
  strip_prefix(name, "std::");
  return contains({"size_t", "ptrdiff_t", "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t",
                   "uint16_t", "uint32_t", "uint64_t"},
                  name);
}

/// The arguments of `base` if it is `name<...>`, else none.
std::vector<std::string> arguments_of(std::string base, std::string_view name) {
  strip_prefix(base, "::");
  if (!strip_prefix(base, name) || !strip_prefix(base, "<") || !strip_suffix(base, ">")) return {};
  return split_list(base, ',');
}

bool read_collection(CppType& type, std::string_view name, int dimensions, const Words& members) {
  const std::vector<std::string> arguments = arguments_of(type.base, name);
  if (arguments.empty()) return false;
  type.element = arguments[0];
  type.members = members;
  type.dimensions = dimensions;
  if (arguments.size() > 1) {
    const std::string_view count = arguments[1];
    const auto [end, error] = std::from_chars(count.begin(), count.end(), type.dimensions);
    if (error != std::errc() || end != count.end()) type.dimensions = 0;
  }
  return true;
}

Kind read_base(CppType& type) {
  if (read_collection(type, "furl::TiledMatrix", 2, {"m", "n", "mb", "nb", "mt", "nt"}) ||
      read_collection(type, "furl::Vector", 1, {"n", "nb", "nt"}) ||
      read_collection(type, "furl::Collection", 1, {})) {
    return Kind::furl_collection;
  }
  if (type.base.find("parsec_") != std::string::npos || type.base == "dplasma_data_collection_t") {
    return Kind::parsec;
  }
  if (!arguments_of(type.base, "std::complex").empty()) return Kind::complex;
  const std::string spelling = built_in(type.base);
  if (spelling == "float" || spelling.starts_with("double")) return Kind::real;
  return !spelling.empty() || is_integer_alias(type.base) ? Kind::integer : Kind::unknown;
}

}  // namespace

CppType classify(std::string_view type) {
  CppType result;
  std::string& base = result.base;
  base = trimmed(type);
  result.is_reference = strip_suffix(base, "&");
  // A `const` after a star is the pointer's own.
  for (bool is_const = strip_suffix(base, "const");; is_const = strip_suffix(base, "const")) {
    result.is_const = is_const;
    if (!strip_suffix(base, "*")) break;
    ++result.pointers;
  }
  if (strip_prefix(base, "const ")) result.is_const = true;
  result.kind = read_base(result);
  return result;
}

bool plainly_different(std::string_view a, std::string_view b) {
  const CppType first = classify(a);
  const CppType second = classify(b);
  if (!first.is_number() || !second.is_number()) return false;
  if (first.kind != second.kind || first.pointers != second.pointers) return true;
  const auto spelling = [](const CppType& type) {
    const bool complex = type.kind == Kind::complex;
    return built_in(complex ? arguments_of(type.base, "std::complex")[0] : type.base);
  };
  return !spelling(first).empty() && !spelling(second).empty() &&
         spelling(first) != spelling(second);
}

std::string trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(" \t\n") - first + 1));
}

std::vector<std::string> split_list(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '<' || text[i] == '(') ++depth;
    if (text[i] == '>' || text[i] == ')') --depth;
    if (text[i] != separator || depth > 0) continue;
    parts.push_back(trimmed(text.substr(start, i - start)));
    start = i + 1;
  }
  parts.push_back(trimmed(text.substr(start)));
  return parts;
}

bool is_identifier_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_identifier(std::string_view text) {
  return !text.empty() && (text[0] < '0' || text[0] > '9') &&
         std::all_of(text.begin(), text.end(), is_identifier_character);
}

bool is_type_keyword(std::string_view word) {
  return contains({"bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"},
                  word);
}

bool is_cpp_keyword(std::string_view word) {
  constexpr std::string_view keywords =
      " alignas alignof and and_eq asm auto bitand bitor break case catch char8_t char16_t"
      " char32_t class compl concept const consteval constexpr constinit const_cast continue"
      " co_await co_return co_yield decltype default delete do dynamic_cast else enum explicit"
      " export extern false for friend goto if inline mutable namespace new noexcept not not_eq"
      " nullptr operator or or_eq private protected public register reinterpret_cast requires"
      " return sizeof static static_assert static_cast struct switch template this thread_local"
      " throw true try typedef typeid typename union using virtual void volatile wchar_t while"
      " xor xor_eq ";
  return is_type_keyword(word) ||
         keywords.find(" " + std::string(word) + " ") != std::string_view::npos;
}

}  // namespace furl::compiler
