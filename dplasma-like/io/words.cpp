#include "io/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>

namespace furl::la::io {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

template <typename Number>
std::errc parse(std::string_view text, Number& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

// from_chars refuses numbers that are too small as it does those that are too large.
template <typename R>
std::errc parse_real(std::string_view text, double& value) {
  R rounded = 0;
  const std::errc error = parse(text, rounded);
  value = rounded;
  if (error != std::errc::result_out_of_range) return error;
  static const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", nullptr);
  const double wide = strtod_l(std::string(text).c_str(), nullptr, plain);
  if (std::abs(wide) > 1) return error;
  value = static_cast<R>(wide);
  return {};
}

std::errc parse_real(std::string_view text, Precision precision, double& value) {
  return precision == Precision::single ? parse_real<float>(text, value)
                                        : parse_real<double>(text, value);
}

std::string with_c_exponent(std::string_view fortran) {
  std::string text(fortran);
  std::ranges::replace_if(
      text, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  // An exponent of three digits pushes the letter out: 1.0+100.
  const std::size_t sign = text.find_first_of("+-", 1);
  const bool lacks_letter = text.find_first_of("eE") == std::string::npos && text.find('.') < sign;
  if (lacks_letter && sign != std::string::npos && sign + 4 == text.size()) {
    return fmt::format("{}e{}", text.substr(0, sign), text.substr(sign));
  }
  return text;
}

}  // namespace

Words::Words(const LineReader& source, std::string_view line) : source_(&source), rest_(line) {
  skip_blanks();
}

void Words::skip_blanks() {
  while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
}

std::string_view Words::word(std::string_view what) {
  if (at_end()) source_->refuse(fmt::format("{} is missing", what));
  const std::string_view found(rest_.begin(), std::ranges::find_if(rest_, is_blank));
  rest_.remove_prefix(found.size());
  skip_blanks();
  return found;
}

Index Words::count(std::string_view what) {
  const std::string_view text = word(what);
  Index value = 0;
  const std::errc error = parse(without_plus(text), value);
  if (error == std::errc{} && value >= 0) return value;
  const char* const fault = error == std::errc::invalid_argument ? "is not a whole number"
                            : text.starts_with('-')              ? "is negative"
                                                                 : "is too large";
  source_->refuse(fmt::format("{}, {}, {}", what, quoted(text), fault));
}

double Words::real(std::string_view what, Precision precision) {
  const std::string_view text = word(what);
  double value = 0;
  std::errc error = parse_real(without_plus(text), precision, value);
  if (error == std::errc::invalid_argument) {
    error = parse_real(with_c_exponent(without_plus(text)), precision, value);
  }
  if (error == std::errc{}) return value;
  const char* const fault = error == std::errc::invalid_argument ? "is not a number"
                            : precision == Precision::single     ? "overflows single precision"
                                                                 : "overflows double precision";
  source_->refuse(fmt::format("{}, {}, {}", what, quoted(text), fault));
}

void Words::finish(std::string_view what) const {
  if (at_end() || at_comment()) return;
  source_->refuse(fmt::format("unexpected {} after {}", quoted(rest_), what));
}

std::string quoted(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = "'";
  for (const char c : text.substr(0, longest)) {
    const bool printable = c >= ' ' && c <= '~';
    shown +=
        printable ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace furl::la::io
