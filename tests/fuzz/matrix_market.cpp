#include <furl/error.hpp>

#include "io/parser.hpp"
#include "target.hpp"

using namespace furl::la::io;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  Parser parser(file_with(data, size));
  const Header header = parser.header();
  furl::Index entries = 0;
  const auto precision = size % 2 == 0 ? Precision::single : Precision::full;
  for (; const auto entry = parser.next(precision); ++entries) {
    require(entry->row >= 0 && entry->row < header.rows, "a row is outside the matrix");
    require(entry->column >= 0 && entry->column < header.columns, "a column is outside it");
  }
  require(entries == header.entries, "the entries are not as many as the header says");
  return 0;
} catch (const furl::Error&) {
  return 0;
}
