// The report's arithmetic, on invented times: on the test double it shows none.
#include "gpu-bench/report.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

namespace furl::gpu_bench {
namespace {

// At this order potrf does 9 TFlop.
constexpr Sizes sizes{.order = 30'000, .tile = 2048, .inner_tile = 256};

// Keeps the invented speeds out of the test's log.
struct Table {
  std::shared_ptr<std::FILE> file{std::tmpfile(), [](std::FILE* open) { std::fclose(open); }};

  [[nodiscard]] std::string text() const {
    std::string text(std::ftell(file.get()), ' ');
    std::rewind(file.get());
    text.resize(std::fread(text.data(), 1, text.size(), file.get()));
    return text;
  }
};

Outcome taking(double seconds, Method method, bool has_small_pool = false) {
  return {{.routine = &potrf, .method = method, .sizes = sizes, .has_small_pool = has_small_pool},
          {{"seconds", seconds}}};
}

TEST_CASE("the goals compare the best rows that were right") {
  const Table printed;
  Report report(printed.file.get(), {}, sizes, 1);
  report.add(taking(3, Method::vendor_with_copies));
  report.add(taking(1, Method::vendor_resident));
  report.add(taking(4, Method::flat));
  report.add(taking(2, Method::hierarchical));
  report.add(taking(2.5, Method::flat, true));
  Outcome wrong = taking(0.1, Method::flat);
  wrong.fault = "WRONG";
  report.add(wrong);
  report.print_goals();
  CHECK_THAT(printed.text(), Catch::Contains("goal 1.3: 1.500, met\n") &&
                                 Catch::Contains("goal 0.9: 0.500, missed\n"));

  const auto json = nlohmann::json::parse(report.json());
  const auto& flat = json.at("rows").at(2);
  CHECK(flat.at("tflops").get<double>() == Approx(2.25));
  CHECK(flat.at("of_vendor_with_copies").get<double>() == Approx(0.75));
  CHECK(flat.at("of_vendor_resident").get<double>() == Approx(0.25));
  CHECK(!json.at("rows").at(5).contains("seconds"));
  CHECK(report.faults() == 1);

  const auto [goal, ratio, met] =
      GENERATE(table<int, double, bool>({{0, 1.5, true}, {1, 0.5, false}, {2, 0.8, true}}));
  CHECK(json.at("goals").at(goal).at("ratio").get<double>() == Approx(ratio));
  CHECK(json.at("goals").at(goal).at("met").get<bool>() == met);
}

TEST_CASE("a goal without its rows is neither met nor missed") {
  const Table printed;
  Report report(printed.file.get(), {}, sizes, 1);
  report.add(taking(1, Method::flat));
  const auto json = nlohmann::json::parse(report.json());
  REQUIRE(json.at("goals").size() >= 3);
  for (const auto& goal : json.at("goals")) CHECK(!goal.contains("met"));
}

}  // namespace
}  // namespace furl::gpu_bench
