// Histories, regression, and the file that keeps them.
#include <sys/wait.h>

#include <cmath>
#include <csignal>

#include "each.jdf.hpp"
#include "model/models.hpp"
#include "runtime/scheduling/support.hpp"

namespace {

using namespace furl::model;

Work square(Index side, const std::string& kernel = "kernel") {
  return {kernel, {{side, side, 8}, 0}, {}};
}

void record(Models& models, const Work& work, double seconds, int samples) {
  for (int i = 0; i < samples; ++i) models.record(work, one_core, seconds);
}

double samples_of(const std::string& path, const Work& work) {
  return Models(path).predict(work, one_core).value_or(Prediction{}).samples;
}

// Without the exit handlers of the process that it is a copy of.
template <typename F>
pid_t in_another_process(F action) {
  const pid_t child = fork();
  if (child != 0) return child;
  action();
  _exit(0);
}

}  // namespace

TEST_CASE("a history drops its first sample, and predicts the mean of ten more") {
  History history;
  history.add(100);
  for (int i = 0; i < 10; ++i) {
    CHECK_FALSE(history.is_calibrated());
    history.add(i % 2 == 0 ? 1.0 : 1.2);
  }
  CHECK(history.is_calibrated());
  CHECK(history.seconds() == Approx(1.1));
  CHECK(history.accepted.deviation() == Approx(0.1));

  const double outlier = GENERATE(1.1 * 1.51, 1.1 / 1.51);
  for (int i = 0; i < 9; ++i) history.add(outlier);
  CHECK(history.seconds() == Approx(1.1));
  history.add(outlier);
  CHECK_FALSE(history.is_calibrated());
  CHECK(history.seconds() == Approx(outlier));
}

TEST_CASE("regression finds a power, and a fixed cost beside it") {
  const double fixed = GENERATE(0.0, 5e-4);
  std::vector<Point> points;
  for (int side = 100; side <= 1000; side += 100) {
    CHECK_FALSE(fit(points));
    points.push_back({1.0 * side, 2e-9 * std::pow(side, 3) + fixed});
  }
  const Curve curve = fit(points).value_or(Curve{});
  CHECK(curve.b == Approx(3).epsilon(1e-3));
  CHECK(curve.a == Approx(2e-9).epsilon(1e-2));
  CHECK(curve.c == Approx(fixed).margin(1e-5));
  CHECK_FALSE(fit(std::vector<Point>{{91, 1, 50}, {100, 2, 50}}));
}

TEST_CASE("an unseen size is predicted from the others") {
  Models models(std::nullopt);
  CHECK_FALSE(models.predict(square(10), one_core));
  record(models, square(10), 1, 11);
  record(models, square(20), 8, 11);
  const Prediction unseen = models.predict(square(40), one_core).value_or(Prediction{});
  CHECK(unseen.seconds == Approx(64));
  CHECK(unseen.is_calibrated);
  CHECK_FALSE(models.predict(square(10), "another architecture"));
  CHECK_FALSE(models.predict(square(10, "another kernel"), one_core));
}

TEST_CASE("a transfer costs its latency and its size over the bandwidth") {
  CHECK(Link{2, 100}.seconds_for(500) == 7);
}

TEST_CASE("writers in several processes lose no sample") {
  const Scratch scratch;
  const std::string path = scratch / "models.json";
  std::vector<pid_t> writers;
  for (int writer = 0; writer < 6; ++writer) {
    writers.push_back(in_another_process([&] {
      Models models(path);
      record(models, square(1, std::to_string(writer)), 1, 4);
      for (int round = 0; round < 5; ++round) {
        record(models, square(1), 1, 11);
        models.save();
      }
    }));
  }
  for (const pid_t writer : writers) waitpid(writer, nullptr, 0);
  // Each writer that found no file dropped a sample of its own.
  CHECK(samples_of(path, square(1)) >= 6 * 54 + 1);
  CHECK(samples_of(path, square(1)) <= 6 * 55);
  for (int writer = 0; writer < 6; ++writer) {
    CHECK(samples_of(path, square(1, std::to_string(writer))) == 4);
  }
}

TEST_CASE("a writer that is killed leaves a whole file, and no lock") {
  const Scratch scratch;
  const std::string path = scratch / "models.json";
  for (int round = 1; round <= 8; ++round) {
    {
      Models models(path);
      record(models, square(1), 1, 1);
    }
    const pid_t writer = in_another_process([&] {
      for (Models models(path);; models.save()) {
        for (int side = 1; side < 50; ++side) record(models, square(side, "busy"), 1, 1);
      }
    });
    std::this_thread::sleep_for(round * 7ms);
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    CHECK(samples_of(path, square(1)) == round);
  }
}

TEST_CASE("a corrupt or foreign file gives a warning, and is calibrated anew") {
  const Scratch scratch;
  const std::string path = scratch / "models.json";
  {
    Models models(path);
    record(models, square(1), 1, 20);
  }
  const std::string good = text_of(path);
  const auto changed = [&](const std::string& old, const std::string& replacement) {
    return std::string(good).replace(good.find(old), old.size(), replacement);
  };
  const auto [text, reason] = GENERATE_REF(table<std::string, std::string>({
      {"", "parse error"},
      {good.substr(0, good.size() / 2), "parse error"},
      {"[1, 2]", "array"},
      {changed("\"sum\":", "\"sum\":-"), "'sum' is -19"},
      {changed("\"machine\":\"", "\"machine\":\"Not "), "from another machine"},
  }));
  static_cast<void>(scratch.write("models.json", text));
  const std::string warning = scratch.printed(stderr, [&] {
    Models models(path);
    record(models, square(1), 2, 3);
  });
  CHECK_THAT(warning, Contains("warning: calibrating anew") && Contains(path) && Contains(reason));
  CHECK(samples_of(path, square(1)) == 3);
}

TEST_CASE("the kernels that were run longest ago make room in the file") {
  const Scratch scratch;
  const std::string path = scratch / "models.json";
  for (const std::string kernel : {"old", "renewed", "a", "b", "c", "renewed", "d", "e"}) {
    Models models(path);
    for (int side = 1; side <= 200; ++side) record(models, square(side, kernel), 1, 1);
  }
  std::string kept;
  for (const auto& [subject, histories] : read_models(path).kernels) kept += subject.first + " ";
  CHECK(kept == "b c d e renewed ");
}

TEST_CASE("a later Furl's file is left as it is") {
  const Scratch scratch;
  const std::string path = scratch.write("models.json", R"({"version": 2})");
  const std::string warning = scratch.printed(stderr, [&] {
    Models models(path);
    record(models, square(1), 1, 3);
  });
  CHECK_THAT(warning, Contains("a later Furl"));
  CHECK(text_of(path) == R"({"version": 2})");
}

TEST_CASE("tasks are timed only for a policy that needs it, or on request") {
  const Scratch scratch;
  const auto [scheduler, calibrate, is_timed] =
      GENERATE(table<std::string, bool, bool>({{"auto", false, false},
                                               {"eager", false, false},
                                               {"auto", true, true},
                                               {"dmda", false, true}}));
  {
    Context context({.threads = 1, .scheduler = scheduler, .calibrate = calibrate});
    furl::Vector<long> place(context, 1);
    context.run(each_graph(place, 5, [](Index) { std::this_thread::sleep_for(2ms); }));
  }
  CHECK(std::filesystem::exists(scratch / "furl") == is_timed);
  const Knowledge known = read_models(models_path().value_or(""));
  REQUIRE(known.kernels.size() == (is_timed ? 1 : 0));
  if (!is_timed) return;
  CHECK(known.kernels.begin()->second.begin()->second.seconds() >= 0.002);
  CHECK_THAT(listing(known), Contains("each_graph.work#") && Contains(" on core"));
}
