#include <sys/resource.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <cstring>

#include <furl/la/matrix_market.hpp>

#include "scratch_file.hpp"
#include "support/reference.hpp"

namespace furl::la::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

constexpr std::string_view small_text = "%%MatrixMarket matrix array real general\n2 1\n0.1\n-3\n";

TiledMatrix<double> small_matrix() {
  Dense values(2, 1);
  values.entries = {0.1, -3};
  return distribute<double>(values, {.tile_rows = 1});
}

// As a full disk does, this makes a write fail part of the way through.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t size_bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lowered{size_bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lowered);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEMPLATE_LIST_TEST_CASE("a matrix of several pieces reads back bit for bit", "[io]", Scalars) {
  using Limits = std::numeric_limits<Real<TestType>>;
  Dense values = random_matrix<TestType>(301, 223);
  values(0, 0) = {-0.0, -0.0};
  values(1, 0) = {Limits::max(), Limits::denorm_min()};
  values(2, 0) = {-Limits::denorm_min(), -Limits::min()};
  values(300, 222) = {-infinity, nan};
  const auto written = distribute<TestType>(values, {.tile_rows = 17, .tile_columns = 40});
  const ScratchFile file;
  MatrixMarketWriter(world(), file.path()).write(written);
  const auto read = MatrixMarketReader(world(), file.path())
                        .read<TestType>({.tile_rows = 50, .layout = Layout::lapack});
  REQUIRE(read.m == written.m);
  REQUIRE(read.n == written.n);
  const std::size_t size_bytes = values.entries.size() * sizeof(TestType);
  CHECK(std::memcmp(read.gather().data(), written.gather().data(), size_bytes) == 0);
}

TEST_CASE("an empty matrix is written with its size") {
  const ScratchFile file;
  MatrixMarketWriter(world(), file.path()).write(TiledMatrix<double>(world(), {.columns = 3}));
  CHECK(MatrixMarketReader(world(), file.path()).read<double>().n == 3);
}

TEST_CASE("a file is replaced only by write(), and keeps its permissions and the link to it") {
  const ScratchFile file("before");
  const auto permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::others_read;
  fs::permissions(file.path(), permissions);
  const std::string link = file.folder() + "/link";
  fs::create_symlink("m.mtx", link);

  MatrixMarketWriter writer(world(), link);
  CHECK(file.contents() == "before");
  CHECK(file.files_in_folder() == 2);
  writer.write(small_matrix());
  CHECK(file.contents() == (world().rank() == 0 ? small_text : "before"));
  CHECK(file.files_in_folder() == 2);
  CHECK(fs::is_symlink(link));
  CHECK(fs::status(file.path()).permissions() == permissions);
}

TEST_CASE("a path that cannot be written is refused at once") {
  const ScratchFile file("a file");
  CHECK_THROWS_WITH(MatrixMarketWriter(world(), file.folder() + "/absent/x.mtx"),
                    Contains("cannot write") && Contains("absent/x.mtx: No such file"));
  CHECK_THROWS_WITH(MatrixMarketWriter(world(), file.folder()), Contains("Is a directory"));
  CHECK_THROWS_WITH(MatrixMarketWriter(world(), file.path() + "/x"), Contains("Not a directory"));
  CHECK_THROWS_WITH(MatrixMarketWriter(world(), ""), Contains("No such file"));
}

TEST_CASE("a write that fails leaves the old file and nothing else") {
  const ScratchFile file("before");
  const auto matrix = distribute<double>(random_matrix<double>(100, 100), {.tile_rows = 30});
  MatrixMarketWriter writer(world(), file.path());
  std::string message;
  try {
    const FileSizeLimit limit(10'000);
    writer.write(matrix);
  } catch (const Error& error) {
    message = error.what();
  }
  CHECK_THAT(message, Contains("m.mtx: File too large"));
  CHECK(file.contents() == "before");
  CHECK(file.files_in_folder() == 1);
}

}  // namespace
}  // namespace furl::la::test
