// Looking through C and C++ text without parsing it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace furl::compiler {

/// Both keep every other character, and every line end, in its place.
std::string without_comments(std::string_view text);
/// Also without the insides of strings and characters.
std::string only_code(std::string_view text);

/// Where `word` stands alone.
std::vector<std::size_t> places_of(std::string_view text, std::string_view word);
bool has_word_starting(std::string_view text, std::string_view start);
/// Whether `->` follows the word somewhere.
bool is_followed(std::string_view text, std::string_view word);
/// Whether it comes after `.` or `->` somewhere.
bool is_used_as_member(std::string_view text, std::string_view word);

/// `text` with `body` in the braces of the function `name`, if it defines that.
std::string with_body_replaced(std::string text, std::string_view name, std::string_view body);

}  // namespace furl::compiler
