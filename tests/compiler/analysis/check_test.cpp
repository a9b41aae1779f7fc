#include <catch2/catch.hpp>

#include "front_end.hpp"

namespace furl::compiler::test {
namespace {

std::string with_flows(const std::string& flows) { return file(task(flows)); }
std::string with_locals(const std::string& definitions) { return file(task("", definitions)); }
std::string with_head(const std::string& head, const std::string& flows = "") {
  return file(head + "\n" + task(flows));
}

const std::string scalar = "%option template = \"furl::Scalar T\"\n";
const std::string matrix = "A [type = \"const furl::TiledMatrix<double>&\" aligned = V]";

}  // namespace

TEST_CASE("faulty options are errors") {
  expect(Severity::error,
         {{with_head("%option name = `\"my graph\""), "must suit a C++ struct"},
          {with_head("%option name = `\"ns::new\""), "must suit a C++ struct"},
          {with_head("%option template = `T"), "a kind and a name"},
          {with_head("%option template = `\"class T, int T\""), "a name of its own"},
          {with_head("%option instantiate = `\"int\""), "nothing to instantiate"},
          {with_head(scalar + "%option instantiate = `3"), "must be a string"},
          {with_head(scalar + "%option instantiate = `\"float, double\""), "separated by ';'"},
          {with_head("%option termdet = `\"lokal\""), "termdet must be"},
          {with_head("%option infer_outputs = `maybe"), "must be on or off"}});
}

TEST_CASE("faulty globals are errors") {
  expect(Severity::error,
         {{file("`N\n" + task("")), "global 'N' is defined twice"},
          {with_head(scalar + "`T"), "name of a template parameter"},
          {with_head("M [type = `3]"), "must be a C++ type"},
          {with_head("M [type = `long double]"), "several words in quotes"},
          {with_head("M [hidden = `of]"), "must be on or off"},
          {with_head("M = 1 [`default = 2]"), "already has a value"},
          {with_head("M = `K\nK"), "only the globals above it"},
          {with_head("M = `SIZE"), "unknown name 'SIZE'"},
          {with_head("`M [type = \"int&\" hidden]"), "needs a default"},
          {with_head("M [type = `\"int[3]\"]"), "use std::array"},
          {with_head("M = `3 [type = \"const int&\"]"), "would refer to a temporary"},
          {with_head("A [type = `\"furl::Vector<int>\"]"), "cannot be passed by value"},
          {with_head("%assume `k > 0"), "unknown name 'k'"}});
}

TEST_CASE("a misused collection is an error") {
  expect(
      Severity::error,
      {{with_flows("RW X <- `V(k, 0)"), "'V' takes 1 index, but has 2 here"},
       {"N\n" + task("RW X <- `V(k, 0)"), "first used with 1 index"},
       {with_head("C [type = \"furl::Collection<int, 3>&\"]", "RW X <- `C(k)"), "takes 3 indices"},
       {with_head("M [type = int]", "RW X <- `M(k)"), "which is no collection"},
       {with_head(scalar + "M [type = T]", "RW X <- `M(k)"), "which is no collection"},
       {with_flows("RW X <- `step(k)"), "is a task class, not a collection"},
       {with_head(matrix, "RW X <- `A(k, k)"), "an RW flow cannot take its tiles"},
       {with_head(matrix, "WRITE X -> `A(k, k)"), "nothing can be written back"},
       {with_head(matrix, "; `A.mtt"), "did you mean 'mt'?"},
       {with_flows("; `V.size"), "it has n, nb, nt"},
       {with_flows("; `V->nt"), "write 'V.nt'"},
       {with_head("P [type = \"furl::Vector<int>*\"]", "; `P.nt"), "write 'P->nt'"}});
}

TEST_CASE("formulas are integer arithmetic over known names") {
  expect(Severity::error,
         {{with_locals("size = 1 x = `szie"), "did you mean 'size'?"},
          {with_locals("x = `y y = 1"), "used before its definition"},
          {with_locals("x = [i = 1] i y = `i"), "unknown name 'i'"},
          {with_locals("x = [i = 1, `i = 2] i"), "index 'i' is defined twice"},
          {with_flows("RW X <- V(k) ; `X"), "cannot depend on data"},
          {with_flows("WRITE X <- NEW [rows = `M]"), "unknown name 'M'"},
          {with_flows("; `V"), "is a collection, but"},
          {with_flows("; `k.x"), "no members"},
          {with_flows("; `N.x"), "no members"},
          {with_head("a [type = double]", "; `a"), "integer arithmetic"},
          {with_head(scalar + "a [type = T]", "; `a"), "integer arithmetic"},
          {with_flows("; k % `0"), "division by zero"},
          {with_flows("; `\" \""), "is empty"},
          {with_locals("x = 0 .. 3 .. `0"), "step of a range cannot be 0"},
          {with_locals("x = 1 + (`0 .. 3)"), "one value is needed"},
          {with_flows("WRITE X -> V(`0 .. 3)"), "one value is needed"},
          {with_flows("RW X <- X step(`0 .. 3) -> X step(k)"), "one value is needed"},
          {file("t(k) k = 0 : V(`0 .. 1)\nBODY\nEND"), "one value is needed"}});
}

TEST_CASE("faulty task classes are errors") {
  expect(Severity::error,
         {{"`// nothing\n", "no task class"},
          {file(task("") + "`" + task("")), "task class 'step' is defined twice"},
          {file("t(k, `k) k = 0 : V(k)\nBODY\nEND"), "parameter 'k' is defined twice"},
          {file("t(k, `j) k = 0 : V(j)\nBODY\nEND"), "parameter 'j' has no definition"},
          {with_locals("`k = 1"), "parameter 'k' is defined twice"},
          {with_locals("x = 1 `x = 2"), "local 'x' is defined twice"},
          {scalar + with_locals("`T = 1"), "name of a template parameter"},
          {with_flows("") + "`BODY [type = CPU]\nEND", "second CPU body"},
          {with_flows("") + "BODY [type = `CDUA]\nEND", "did you mean 'CUDA'?"},
          {with_flows("") + "BODY [type = `FPGA]\nEND", "must be CPU, CUDA"}});
}

TEST_CASE("faulty flows are errors") {
  expect(Severity::error,
         {{with_flows("WRITE X WRITE `X"), "flow 'X' is defined twice"},
          {with_flows("WRITE `k"), "name of a local"},
          {with_flows("WRITE `N"), "name of a global"},
          {scalar + with_flows("WRITE `T"), "name of a template parameter"},
          {with_flows("RW `X -> V(k)"), "has no input"},
          {with_flows("WRITE X -> `NEW"), "NEW can only be an input"},
          {with_flows("WRITE X -> k ? V(k) : `NULL"), "NULL can only be an input"},
          {with_flows("WRITE X <- `V(k)"), "can only be NEW"},
          {with_flows("READ X <- `NEW"), "uninitialised"},
          {with_flows("CTL c <- `V(k)"), "carries no data"},
          {with_flows("READ X <- [i = 0 .. 1] `V(i)"), "no bracket indices"},
          {with_flows("CTL c [`type = int]"), "has no data"},
          {with_flows("WRITE X [in_place = `left]"), "upper, lower or disjoint"},
          {with_flows("WRITE X [`rows = 2]"), "a size goes after NEW"},
          {with_flows("RW X <- V(k) [`in_place]"), "after the flow's name"},
          {with_flows("RW X <- V(k) [`rows = 2]"), "only NEW takes a size"},
          {with_flows("RW X <- NEW [rows = 2 `count = 2]"), "give only one"},
          {with_flows("RW X <- NEW [`columns = 2]"), "needs 'rows'"},
          {with_flows("RW X <- NEW [rows = `-2]"), "cannot be negative"},
          {with_flows("RW X <- V(k) [`nb_elt = 2]"), "is retired"},
          {with_flows("RW X <- V(k) [type_remote = A `type_data = B]"), "cannot have both"}});
}

TEST_CASE("faulty edges are errors") {
  expect(Severity::error,
         {{with_flows("RW X <- X `stpe(k) -> X step(k)"), "did you mean 'step'?"},
          {with_flows("RW X <- X `V(k)"), "without a flow before it"},
          {with_flows("RW Up <- Up step(k) -> `UP step(k)"), "did you mean 'Up'?"},
          {with_flows("RW X <- `Q step(k) WRITE Y"), "it has X, Y"},
          {with_flows("RW X <- X step(k) -> `X step(k, 1)"), "step(k) takes 1 argument"},
          {with_flows("WRITE X CTL c <- `X step(k)"), "'c' is a CTL flow, but"},
          {with_flows("RW X [type = float] <- `V(k)"), "are 'int', but the flow carries 'float'"},
          {scalar + with_flows("RW X [type = T] <- `V(k)"), "in the instantiation <float>"},
          {with_flows("WRITE X [type = int] -> Y step(k) READ Y [type = `long] <- X step(k)"),
           "are 'long', but the flow carries 'int'"}});
}

TEST_CASE("what is probably a slip draws a warning") {
  expect(Severity::warning, {{with_head("%option `nmae = x"), "did you mean 'name'?"},
                             {with_head("%option `name = x\n%option name = y"), "set again below"},
                             {with_head("M [`hiden = on]"), "did you mean 'hidden'?"},
                             {with_flows("WRITE X [`inplace]"), "did you mean 'in_place'?"},
                             {with_flows("WRITE X <- NEW [`row = 1]"), "did you mean 'rows'?"},
                             {with_flows("WRITE X -> `W(k)"), "'W' is not declared"},
                             {with_locals("`N = 1"), "hides the global"},
                             {with_flows("RW X <- V(k) `<- k ? NEW"), "never used"},
                             {with_flows("RW X <- `V(k+1)"), "may be on another rank"},
                             {with_flows("RW X <- k == 0 ? NEW : `V(0)"), "may be on another rank"},
                             {"N W\n" + task("RW X <- `W(k)"), "[aligned = V]"}});
}

TEST_CASE("sound files draw nothing") {
  accepted(with_flows("RW X <- N > 1 && k == 0 ? V(0) : NULL [colour = red]"));
  accepted(with_flows("READ X <- V(0) [warning = disable]"));
  accepted("N W [aligned = V]\n" + task("RW X <- W(k)"));
  accepted(with_flows("CTL c <- c step(0 .. k-1) -> [j = k+1 .. N] c step(j)"));
  accepted(with_flows("CTL c <- 0 ? c step(k)"));
  accepted(with_head("%option infer_outputs = on", "RW X <- k > 0 ? X step(k-1) : V(k)"));
  accepted(with_locals("class = 1 new = class"));
}

TEST_CASE("one run reports several name and type errors") {
  CHECK(run(with_flows("RW X <- V(j) -> Y step(k) ; V.mt")).entries.size() == 3);
}

TEST_CASE("what cannot be generated passes check, and is then refused") {
  const std::string head = file("t(k) k = 0 : V(k)\n");
  const std::vector<Mistake> mistakes = {
      {with_head("%option termdet = `\"user-triggered\""), "only PaRSEC's C interface"},
      {with_locals("`x = 0 .. 1"), "takes several values"},
      {with_locals("`x = [i = 0 .. 1] i"), "takes several values"},
      {with_flows("RW X <- V(k) [`type = LOWER]"), "reshapes"},
      {with_flows("RW X <- V(k) [`count = 2]"), "reshapes"},
      {with_flows("RW X <- V(k) [`displ_remote = 8]"), "reshapes"},
      {with_flows("WRITE X <- NEW [`type = double]"), "'X [type = double]'"},
      {file("`t(k) k = 0 : V(k)\nBODY [type = HIP]\nEND"), "no CPU body"},
      {head + "BODY [`evaluate = f]\nEND", "needs PaRSEC's C interface"}};
  expect(Severity::error, mistakes, Stage::supported);
  for (Mistake mistake : mistakes) {
    std::erase(mistake.marked_jdf, '`');
    accepted(mistake.marked_jdf);
  }
}

TEST_CASE("harmless PaRSEC properties are let through") {
  accepted(
      with_head("%option termdet = \"local\"",
                "RW X <- V(k) [type = DEFAULT type_remote = LOWER] WRITE Y <- NEW [count = 2]"),
      Stage::supported);
  const Outcome hook = run(file("t(k) [startup_fn = f] k = 0 : V(k)\nBODY\nEND"), Stage::supported);
  CHECK(hook.entries.empty());
  CHECK_THAT(hook.text, Catch::Contains("note: 'startup_fn' is ignored"));
}

}  // namespace furl::compiler::test
