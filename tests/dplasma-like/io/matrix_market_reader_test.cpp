#include <unistd.h>

#include <array>
#include <catch2/catch.hpp>

#include <furl/la/matrix_market.hpp>

#include "scratch_file.hpp"
#include "support/reference.hpp"

namespace furl::la::test {
namespace {

using Catch::Contains;
using Complex = std::complex<double>;
using namespace std::complex_literals;

template <Scalar T = double>
std::vector<T> read_text(std::string_view text) {
  const ScratchFile file(text);
  return MatrixMarketReader(world(), file.path()).read<T>({.tile_rows = 2}).gather();
}

template <Scalar T = double>
std::vector<T> read(const std::string& after_banner) {
  return read_text<T>("%%MatrixMarket matrix " + after_banner);
}

TEST_CASE("an array is read down its columns, in every symmetry") {
  using V = std::vector<double>;
  CHECK(read("array real general\n3 2\n1\n2\n3\n4\n5\n6\n") == V{1, 2, 3, 4, 5, 6});
  CHECK(read("array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n") == V{1, 2, 3, 2, 4, 5, 3, 5, 6});
  CHECK(read("array real skew-symmetric\n3 3\n1\n2\n3\n") == V{0, 1, 2, -1, 0, 3, -2, -3, 0});
  CHECK(read("array real skew-symmetric\n1 1\n") == V{0});
  CHECK(read<Complex>("array complex hermitian\n2 2\n1 0\n2 3\n4 0\n") ==
        std::vector<Complex>{1, 2. + 3i, 2. - 3i, 4});
  CHECK(read<Complex>("array complex symmetric\n2 2\n1 0\n2 3\n4 0\n") ==
        std::vector<Complex>{1, 2. + 3i, 2. + 3i, 4});
  CHECK(read("array real general\n0 3\n").empty());
}

TEST_CASE("coordinates are read in every field and symmetry, from either triangle") {
  using V = std::vector<double>;
  CHECK(read("coordinate real general\n2 3 2\n2 3 1.5\n1 1 -2\n") == V{-2, 0, 0, 0, 0, 1.5});
  CHECK(read("coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n") == V{0, 1, 1, 1});
  CHECK(read("coordinate integer symmetric\n2 2 2\n1 2 7\n1 1 3\n") == V{3, 7, 7, 0});
  CHECK(read("coordinate real skew-symmetric\n2 2 1\n1 2 7\n") == V{0, -7, 7, 0});
  CHECK(read("coordinate real general\n1 2 0\n") == V{0, 0});
  CHECK(read<Complex>("coordinate complex hermitian\n2 2 1\n1 2 2 3\n") ==
        std::vector<Complex>{0, 2. - 3i, 2. + 3i, 0});
  CHECK(read<std::complex<float>>("coordinate real general\n1 1 1\n1 1 2\n")[0] == 2.0F);
}

TEST_CASE("entries that are given twice are added") {
  CHECK(read("coordinate real symmetric\n2 2 4\n2 1 1\n1 1 5\n2 1 2\n1 1 1\n") ==
        std::vector<double>{6, 3, 3, 0});
}

TEST_CASE("other spellings of a file read as the clean one") {
  const std::string_view text = GENERATE(
      "%%MatrixMarket matrix array real general\r\n% note\r\n2 1\r\n1.5\r\n-200\r\n",
      "%%MatrixMarket matrix array real general\r2 1\r1.5\r-200\r",
      "%%MATRIXMARKET MATRIX ARRAY REAL GENERAL\n2 1\n1.5\n-200\n",
      "%%MatrixMarket\tmatrix\tarray  real general \n\t2\t1\n  1.5\t\n-200\n",
      "\n%%MatrixMarket matrix array real general\n\n%\n\n2 1\n\n1.5\n \n% note\n-200 % note\n\n",
      "\xef\xbb\xbf%%MatrixMarket matrix array real general\n2 1\n1.5\n-200\n",
      "%%MatrixMarket matrix array real general\n+2 01\n+1.5\n-200",
      "%%MatrixMarket matrix array real general\n2 1\n0.15D+01\n-2.d2\n",
      "%%MatrixMarket matrix array real general\n2 1\n15.0-001\n-0.2+003\n",
      "%MatrixMarket matrix array double general\n2 1\n.15E1\n-2e+002\n");
  CAPTURE(text);
  CHECK(read_text(text) == std::vector<double>{1.5, -200});
}

TEST_CASE("NaN and infinity are read as such, and what is too small as zero") {
  const auto values = read("array real general\n5 1\nNaN\n-inf\n+Infinity\n1e-400\n5e-324\n");
  CHECK(std::isnan(values[0]));
  CHECK(values[1] == -infinity);
  CHECK(values[2] == infinity);
  CHECK(values[3] == 0);
  CHECK(values[4] == std::numeric_limits<double>::denorm_min());
  CHECK(read<float>("array real general\n1 1\n1D-60\n")[0] == 0);
}

TEST_CASE("a malformed file gives its line and the cause on every rank") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"array real\n", ":1: the header's symmetry is missing"},
      {"dense real general\n", ":1: the header's format is 'dense', which is not one of: array, "},
      {"array real general extra\n", ":1: unexpected 'extra' after the header"},
      {"array pattern general\n", ":1: a pattern needs the coordinate format"},
      {"array real general\n% only this\n", ":2: the file ends before the matrix's size"},
      {"array real general\n-2 1\n", ":2: the number of rows, '-2', is negative"},
      {"array real general\n2 1 2\n", ":2: unexpected '2' after an array's rows and columns"},
      {"array real general\n1 99999999999999999999\n", "99999', is too large"},
      {"array real general\n9999999999 9999999999\n", ":2: a matrix of 9999999999 x 9999999999"},
      {"array real symmetric\n2 3\n", ":2: a matrix with a symmetry must be square"},
      {"array real general\n2 1\n1\n", ":3: the file ends after 1 of its 2 entries"},
      {"array real general\r\n1 1\r\n1\r\n\r\n2\r\n", ":5: too many entries"},
      {"array real general\n1 1\n1,5\n", ":3: the value, '1,5', is not a number"},
      {"array real general\n1 1\n1.5e\n", ":3: the value, '1.5e', is not a number"},
      {"array real general\n1 1\n+-1\n", ":3: the value, '+-1', is not a number"},
      {"array real general\n1 1\n1 2\n", ":3: unexpected '2' after the value"},
      {"array real general\n1 1\n-1e309\n", ":3: the value, '-1e309', overflows double precision"},
      {"array integer general\n1 1\n1.5\n", ":3: the header says integer, but the value is 1.5"},
      {"array complex general\n1 1\n1 0\n", ":1: a complex matrix cannot be read in a real"},
      {"coordinate real general\n2 2\n", ":2: the number of entries is missing"},
      {"coordinate real general\n2 2 1\n0 1 1\n", ":3: the row, 0, is outside the range from 1"},
      {"coordinate real general\n2 2 1\n1 3 1\n", ":3: the column, 3, is outside the range"},
      {"coordinate real general\n2 2 1\n1 1.5 1\n", ":3: the column, '1.5', is not a whole number"},
      {"coordinate real general\n2 2 1\n1 1", ":3: the value is missing"},
      {"coordinate pattern general\n2 2 1\n1 1 4\n", ":3: unexpected '4' after the column"},
      {"coordinate real symmetric\n2 2 2\n2 1 4\n1 2 4\n",
       ":4: this entry is above the diagonal "
       "and that of line 3 is below"},
      {"coordinate real skew-symmetric\n2 2 1\n1 1 4\n", ":3: the diagonal of a skew-symmetric"},
      {"coordinate real general\n900000000 900000000 0\n", "900000000 does not fit"},
  }));
  CHECK_THROWS_WITH(read(text), Contains("m.mtx:") && Contains(message));
}

TEST_CASE("a value is refused by the precision that it is read in") {
  CHECK_THROWS_WITH(read<float>("array real general\n1 1\n1e39\n"),
                    Contains(":3: the value, '1e39', overflows single precision"));
  CHECK_THROWS_WITH(read<Complex>("array complex general\n1 1\n1\n"),
                    Contains(":3: the imaginary part is missing"));
}

TEST_CASE("what is not a Matrix Market file is told apart") {
  CHECK_THROWS_WITH(read_text(""), Contains(":1: the file is empty"));
  CHECK_THROWS_WITH(read_text("1,2\n"), Contains(":1: a Matrix Market file begins with %%"));
  CHECK_THROWS_WITH(read_text("\x1f\x8b\x08"), Contains("compressed"));
  CHECK_THROWS_WITH(read_text("\xff\xfe%"), Contains("UTF-16"));
  CHECK_THROWS_WITH(read_text(std::string(2 << 20, 'x')), Contains(":1: this line is longer"));
  const ScratchFile absent;
  CHECK_THROWS_WITH(MatrixMarketReader(world(), absent.path()), Contains("No such file"));
  CHECK_THROWS_WITH(MatrixMarketReader(world(), absent.folder()), Contains("Is a directory"));
}

TEST_CASE("a fault after the first batch of entries is found") {
  std::string text = "array real general\n1 70000\n";
  for (int entry = 0; entry < 69'999; ++entry) text += "1\n";
  CHECK_THROWS_WITH(read(text), Contains(":70001: the file ends after 69999 of its 70000"));
}

TEST_CASE("a pipe is read, once, and only by rank 0") {
  const std::string_view text = "%%MatrixMarket matrix array complex general\n1 2\n1 2\n3 4\n";
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  REQUIRE(write(ends[1], text.data(), text.size()) == std::ssize(text));
  close(ends[1]);
  const std::string path = world().rank() == 0 ? "/dev/fd/" + std::to_string(ends[0]) : "absent";
  MatrixMarketReader reader(world(), path);
  close(ends[0]);
  CHECK(reader.rows() == 1);
  CHECK(reader.columns() == 2);
  CHECK(reader.is_complex());
  CHECK(reader.read<Complex>().gather() == std::vector<Complex>{1. + 2i, 3. + 4i});
  CHECK_THROWS_WITH(reader.read<Complex>(), Contains("has been read already"));
}

}  // namespace
}  // namespace furl::la::test
