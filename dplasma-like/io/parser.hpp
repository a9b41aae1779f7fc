// The Matrix Market format (Boisvert, Pozo and Remington, NISTIR 5935), one entry at a time.
#pragma once

#include <optional>
#include <string>

#include "io/line_reader.hpp"
#include "io/words.hpp"

namespace furl::la::io {

enum class Format { array, coordinate };
enum class Field { real, integer, complex, pattern };
enum class Symmetry { general, symmetric, skew, hermitian };

struct Header {
  Format format = Format::array;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Index rows = 0;
  Index columns = 0;
  Index entries = 0;  ///< Those that the file stores.
};

/// An entry as the file stores it, with indices from 0.
struct Entry {
  Index row = 0;
  Index column = 0;
  double real = 0;
  double imaginary = 0;
};

/// Whatever is wrong with the file is thrown as an Error that gives the path and the line.
class Parser {
 public:
  /// Reads the header.
  explicit Parser(const std::string& path);

  [[nodiscard]] const Header& header() const { return header_; }

  /// Nothing after the last entry, by when the rest of the file has been checked.
  std::optional<Entry> next(Precision precision);

 private:
  std::optional<Words> next_content();
  void read_banner();
  void read_size();
  Index read_index(Words& words, std::string_view what, Index size) const;
  void read_value(Words& words, Precision precision, Entry& entry) const;
  Entry next_array_position();
  void check_triangle(const Entry& entry);

  LineReader lines_;
  Header header_;
  Index entries_read_ = 0;
  Index array_row_ = 0;
  Index array_column_ = 0;
  Index last_line_below_ = 0;  ///< With an entry below the diagonal, or 0.
  Index last_line_above_ = 0;
};

}  // namespace furl::la::io
