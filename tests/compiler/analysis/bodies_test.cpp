// Which bodies are compiled, and what is said of the others.
#include <catch2/catch.hpp>

#include "front_end.hpp"

namespace furl::compiler::test {
namespace {

// A class with an empty body for each BODY line.
std::string with_bodies(const std::vector<std::string>& bodies) {
  std::string jdf = file("t(k) k = 0 .. N  twice = 2 * k  : V(k)\n");
  for (const std::string& body : bodies) jdf += body + "\nEND\n";
  return jdf;
}

std::vector<bool> compiled(const std::vector<std::string>& bodies) {
  const Outcome outcome = run(with_bodies(bodies));
  std::vector<bool> result;
  for (const Body& body : outcome.program.classes.at(0).bodies) result.push_back(body.is_compiled);
  return result;
}

}  // namespace

TEST_CASE("costs and parallel bodies are checked") {
  expect(Severity::error,
         {{with_bodies({"BODY [parallel = `openmp]"}), "must be fork_join or spmd"},
          {with_bodies({"BODY", "BODY [type = CUDA `parallel = spmd]"}), "only a CPU body"},
          {with_bodies({"BODY [`cores = 2]"}), "'cores' needs 'parallel'"},
          {with_bodies({"BODY [seconds = `twise / 9]"}), "did you mean 'twice'"},
          {file("t(k) [kernel = `3] k = 0 .. N  : V(k)\nBODY\nEND\n"), "must be a name"}},
         Stage::supported);
}

TEST_CASE("a body that cannot be compiled is left out with a warning") {
  expect(Severity::warning,
         {{with_bodies({"BODY [type = CUDA]", "`BODY [type = CUDA]"}),
           "second CUDA body, which is left out"},
          {with_bodies({"BODY", "BODY [type = RECURSIVE]", "`BODY [type = RECURSIVE]"}),
           "second RECURSIVE body, which is left out"},
          {with_bodies({"BODY", "BODY [type = CUDA `evaluate = f]"}), "CUDA body is left out"},
          {with_bodies({"BODY [`device = 1]"}), "ignored without 'type = CUDA'"},
          {with_bodies({"BODY", "BODY [type = CUDA `dyld = f]"}), "CUDA body is left out"},
          {with_bodies({"BODY", "BODY [type = CUDA `stage_in = f]"}), "CUDA body is left out"},
          {with_bodies({"BODY", "BODY [type = CUDA `stage_out = f]"}), "CUDA body is left out"},
          {with_bodies({"BODY", "BODY [type = RECURSIVE `evaluate = f]"}),
           "RECURSIVE body is left out"}},
         Stage::supported);
}

TEST_CASE("the first usable body of each type is compiled") {
  CHECK(compiled({"BODY [type = CUDA dyld = f]", "BODY [type = CUDA]", "BODY [type = CUDA]",
                  "BODY [type = HIP]", "BODY [type = RECURSIVE]", "BODY"}) ==
        std::vector{false, true, false, false, true, true});
}

TEST_CASE("a CUDA body may stand alone, and a RECURSIVE one may not") {
  accepted(with_bodies({"BODY [type = CUDA]"}), Stage::supported);
  expect(Severity::error,
         {{with_bodies({"`BODY [type = RECURSIVE]"}), "needs a CPU body"},
          {with_bodies({"BODY [type = CUDA]", "`BODY [type = RECURSIVE]"}), "needs a CPU body"},
          {with_bodies({"BODY [type = `CPUU]", "BODY [type = RECURSIVE]"}), "unknown body type"},
          {with_bodies({"BODY", "BODY [type = `GPU]"}), "did you mean 'CUDA'"}});
  CHECK_THAT(run(with_bodies({"BODY [type = CUDA dyld = f]"}), Stage::supported).text,
             Catch::Contains("error: 't' has no CPU body"));
}

TEST_CASE("the device of a CUDA body is a formula") {
  accepted(with_bodies({"BODY [type = CUDA device = (twice + V.nt) % N]"}));
  accepted(with_bodies({"BODY", "BODY [type = HIP device = unknown]"}));
  expect(Severity::error, {{with_bodies({"BODY [type = CUDA device = `twyce]"}), "'twice'"}});
}

}  // namespace furl::compiler::test
