// Guesses which name a misspelt one stands for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace furl::compiler {

using Words = std::vector<std::string_view>;

/// ASCII only, whatever the locale.
std::string lower_case(std::string_view text);

bool contains(const Words& words, std::string_view word);

/// The candidate that differs least from `word`, or nothing if none is close for its length.
std::string_view nearest(std::string_view word, const Words& candidates);

/// The end of a message: "; did you mean 'x'?", or nothing.
std::string did_you_mean(std::string_view word, const Words& candidates);

}  // namespace furl::compiler
