// The profile's file. What the environment makes of it is tested through furl-la, since a process
// reads it only once.
#include "tuning/profile.hpp"

#include <catch2/catch.hpp>
#include <fstream>
#include <iterator>

#include "../io/scratch_file.hpp"

namespace furl::la::tuning {
namespace {

using Catch::Contains;

// Never change that file: every release must read it.
const std::string sample_path = FURL_SAMPLE_PROFILE;

std::string sample_text() {
  std::ifstream file(sample_path);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST_CASE("a profile of version 1 is read", "[tuning]") {
  const Profile expected{
      .processor = "Intel(R) Xeon(R) Processor @ 2.60GHz, model 6 106, 2 threads",
      .precisions = {{{.kernels = {"vendor"}},
                      {.kernels = {"avx512-24x8-unroll2-ahead0", 256, 327680},
                       .cholesky_tile = {0.8, 168},
                       .lu_tile = {1.25, 144},
                       .qr_tile = {1.5, 120},
                       .qr_block = {0.67, 192}},
                      {.lu_tile = {0.65}},
                      {.qr_block = {2}}}},
      .cholesky_lookahead = 3,
      .lu_lookahead = 2,
      .inner_tile = 256,
      .gpu_tile = {1.5, 1024},
      .gpu_streams = 2};
  const Profile found = read_profile(sample_path);
  CHECK(found == expected);
  CHECK(found.of<std::complex<float>>().lu_tile.scale == 0.65);
  CHECK(parse_profile(as_json(found), "copy") == expected);
}

TEST_CASE("a profile holds only what differs from the defaults", "[tuning]") {
  CHECK(as_json({}) == "{\n  \"version\": 1\n}\n");
  CHECK(parse_profile(as_json({}), "empty") == Profile{});
}

TEST_CASE("a byte-order mark and CRLF do not change a profile", "[tuning]") {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : sample_text()) text += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(read_profile(test::ScratchFile(text).path()) == read_profile(sample_path));
}

TEST_CASE("a bad profile is refused with its name and the cause", "[tuning]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "it is not JSON"},
      {sample_text().substr(0, 200), "it is not JSON: parse error at line"},
      {"\xff\xfe", "it is not JSON"},
      {R"({"version": 1, "gpu_tile_scale": 1e999})", "overflow"},
      {std::string(8000, '[') + std::string(8000, ']'), "must be an object, not an array"},
      {sample_text() + std::string(20'000, ' '), "it is over 16384 bytes"},
      {"{}", "it has no version"},
      {R"({"version": "1"})", R"(version must be a whole number from 1 up, not "1")"},
      {R"({"version": 0})", "version must be"},
      {R"({"version": 2, "new": 1})", "it has version 2, and this release"},
      {R"({"version": 1, "d": []})", "d must be an object, not an array"},
      {R"({"version": 1, "d": {"kernels": 3}})", "d.kernels must be a string, not 3"},
      {R"({"version": 1, "z": {"most_depth": 0}})", "z.most_depth must be a whole number from 16"},
      {R"({"version": 1, "s": {"block_bytes": 18446744073709551615}})", "to 1073741824, not"},
      {R"({"version": 1, "c": {"lu_tile_scale": -1}})", "a number from 0.25 to 4, not -1"},
      {R"({"version": 1, "lu_lookahead": 1.5})", "lu_lookahead must be a whole number"},
      {R"({"version": 1, "gpu_streams": 65})", "from 1 to 64, not 65"},
      {R"({"version": 1, "inner_tile": null})", "not null"},
      {R"({"version": 1, "lookahead": 1})", "there is no field lookahead"},
      {R"({"version": 1, "d": {"kernel": "vendor"}})", "there is no field d.kernel"},
  }));
  const test::ScratchFile file(text);
  CHECK_THROWS_WITH(read_profile(file.path()), Contains(file.path()) && Contains(cause));
}

TEST_CASE("a profile must be a file", "[tuning]") {
  const test::ScratchFile missing;
  CHECK_THROWS_WITH(read_profile(missing.path()), Contains("No such file"));
  CHECK_THROWS_WITH(read_profile(missing.folder()), Contains("not a regular file"));
}

}  // namespace
}  // namespace furl::la::tuning
