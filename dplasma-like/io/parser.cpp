#include "io/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <utility>

namespace furl::la::io {
namespace {

bool equal_but_for_case(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {}, [](char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  });
}

template <typename Choice>
Choice choose(const LineReader& lines, Words& words, std::string_view what,
              std::initializer_list<std::pair<std::string_view, Choice>> choices) {
  const std::string_view word = words.word(what);
  std::string known;
  for (const auto& [name, choice] : choices) {
    if (equal_but_for_case(word, name)) return choice;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", name);
  }
  lines.refuse(fmt::format("{} is {}, which is not one of: {}", what, quoted(word), known));
}

std::string describe_stranger(std::string_view word) {
  if (word.starts_with("\x1f\x8b")) return "the file is compressed; unpack it with gunzip";
  if (word.starts_with("\xff\xfe") || word.starts_with("\xfe\xff")) {
    return "the file is in UTF-16; save it as UTF-8";
  }
  return fmt::format("a Matrix Market file begins with %%MatrixMarket, not with {}", quoted(word));
}

Words first_words(LineReader& lines) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  while (auto line = lines.next()) {
    if (line->starts_with(byte_order_mark)) line->remove_prefix(byte_order_mark.size());
    const Words words(lines, *line);
    if (!words.at_end()) return words;
  }
  lines.refuse("the file is empty");
}

// An array that is not general stores each column from the diagonal down, or from just below it.
Index first_stored_row(Symmetry symmetry, Index column) {
  if (symmetry == Symmetry::general) return 0;
  return symmetry == Symmetry::skew ? column + 1 : column;
}

Index array_entries(const LineReader& lines, const Header& header) {
  if (header.rows > 0 && header.columns > std::numeric_limits<Index>::max() / header.rows) {
    lines.refuse(
        fmt::format("a matrix of {} x {} does not fit in any memory", header.rows, header.columns));
  }
  const Index all = header.rows * header.columns;
  if (header.symmetry == Symmetry::general) return all;
  return (all - header.rows) / 2 + (header.symmetry == Symmetry::skew ? 0 : header.rows);
}

}  // namespace

Parser::Parser(const std::string& path) : lines_(path) {
  read_banner();
  read_size();
}

std::optional<Words> Parser::next_content() {
  while (const auto line = lines_.next()) {
    const Words words(lines_, *line);
    if (!words.at_end() && !words.at_comment()) return words;
  }
  return std::nullopt;
}

void Parser::read_banner() {
  Words words = first_words(lines_);
  const std::string_view mark = words.word("the header");
  // A header that was passed to printf as its format has lost one percent sign.
  if (!equal_but_for_case(mark, "%%matrixmarket") && !equal_but_for_case(mark, "%matrixmarket")) {
    lines_.refuse(describe_stranger(mark));
  }
  choose<bool>(lines_, words, "the header's object", {{"matrix", true}});
  header_.format = choose<Format>(lines_, words, "the header's format",
                                  {{"array", Format::array}, {"coordinate", Format::coordinate}});
  header_.field = choose<Field>(lines_, words, "the header's field",
                                {{"real", Field::real},
                                 {"double", Field::real},
                                 {"integer", Field::integer},
                                 {"unsigned-integer", Field::integer},
                                 {"complex", Field::complex},
                                 {"pattern", Field::pattern}});
  header_.symmetry = choose<Symmetry>(lines_, words, "the header's symmetry",
                                      {{"general", Symmetry::general},
                                       {"symmetric", Symmetry::symmetric},
                                       {"skew-symmetric", Symmetry::skew},
                                       {"hermitian", Symmetry::hermitian}});
  words.finish("the header");
  if (header_.field == Field::pattern && header_.format == Format::array) {
    lines_.refuse("a pattern needs the coordinate format");
  }
}

void Parser::read_size() {
  std::optional<Words> words = next_content();
  if (!words) lines_.refuse("the file ends before the matrix's size");
  header_.rows = words->count("the number of rows");
  header_.columns = words->count("the number of columns");
  if (header_.symmetry != Symmetry::general && header_.rows != header_.columns) {
    lines_.refuse(fmt::format("a matrix with a symmetry must be square, not {} x {}", header_.rows,
                              header_.columns));
  }
  if (header_.format == Format::array) {
    words->finish("an array's rows and columns");
    header_.entries = array_entries(lines_, header_);
    array_row_ = first_stored_row(header_.symmetry, 0);
  } else {
    header_.entries = words->count("the number of entries");
    words->finish("the number of entries");
  }
}

std::optional<Entry> Parser::next(Precision precision) {
  std::optional<Words> words = next_content();
  if (entries_read_ == header_.entries) {
    if (!words) return std::nullopt;
    lines_.refuse(fmt::format("too many entries: the matrix's size calls for {}", header_.entries));
  }
  if (!words) {
    lines_.refuse(
        fmt::format("the file ends after {} of its {} entries", entries_read_, header_.entries));
  }
  Entry entry;
  if (header_.format == Format::array) {
    entry = next_array_position();
  } else {
    entry.row = read_index(*words, "the row", header_.rows);
    entry.column = read_index(*words, "the column", header_.columns);
  }
  read_value(*words, precision, entry);
  if (header_.symmetry != Symmetry::general) check_triangle(entry);
  ++entries_read_;
  return entry;
}

Entry Parser::next_array_position() {
  if (array_row_ == header_.rows) array_row_ = first_stored_row(header_.symmetry, ++array_column_);
  return {.row = array_row_++, .column = array_column_};
}

Index Parser::read_index(Words& words, std::string_view what, Index size) const {
  const Index index = words.count(what);
  if (index < 1 || index > size) {
    lines_.refuse(fmt::format("{}, {}, is outside the range from 1 to {}", what, index, size));
  }
  return index - 1;
}

void Parser::read_value(Words& words, Precision precision, Entry& entry) const {
  if (header_.field == Field::pattern) {
    entry.real = 1;
    words.finish("the column, in a pattern");
  } else if (header_.field == Field::complex) {
    entry.real = words.real("the real part", precision);
    entry.imaginary = words.real("the imaginary part", precision);
    words.finish("the imaginary part");
  } else {
    entry.real = words.real("the value", precision);
    words.finish("the value");
  }
  if (header_.field == Field::integer && entry.real != std::trunc(entry.real)) {
    lines_.refuse(fmt::format("the header says integer, but the value is {}", entry.real));
  }
}

// Mirroring a file that gives both triangles would double its entries.
void Parser::check_triangle(const Entry& entry) {
  if (entry.row == entry.column) {
    if (header_.symmetry == Symmetry::skew && (entry.real != 0 || entry.imaginary != 0)) {
      lines_.refuse("the diagonal of a skew-symmetric matrix must be zero");
    }
    return;
  }
  const bool below = entry.row > entry.column;
  (below ? last_line_below_ : last_line_above_) = lines_.number();
  if (const Index other = below ? last_line_above_ : last_line_below_; other != 0) {
    lines_.refuse(
        fmt::format("this entry is {} the diagonal and that of line {} is {} it; give one "
                    "triangle, or declare the matrix general",
                    below ? "below" : "above", other, below ? "above" : "below"));
  }
}

}  // namespace furl::la::io
