#include <catch2/catch.hpp>

#include "analysis/cpp_type.hpp"
#include "front_end.hpp"

namespace furl::compiler::test {
namespace {

using Strings = std::vector<std::string>;

Strings flow_types(const std::string& jdf) {
  Strings types;
  for (const TaskClass& task_class : accepted(jdf).classes) {
    for (const Flow& flow : task_class.flows) types.push_back(flow.element_type);
  }
  return types;
}

}  // namespace

TEST_CASE("the graph is named after its file, or by an option") {
  const auto name_for = [](const std::string& path) {
    return run(file(task("")), Stage::check, path).program.graph_name;
  };
  CHECK(name_for("a.b/02_chain.jdf") == "chain_graph");
  CHECK(name_for("my stencil-2d.v1.jdf") == "my_stencil_2d_v1_graph");
  CHECK(name_for("café.jdf") == "caf_graph");
  CHECK(name_for("42.jdf") == "graph");
  CHECK(accepted("%option name = \"ns::g\"\n" + file(task(""))).graph_name == "ns::g");
}

TEST_CASE("templates have parameters and instantiations") {
  const auto with = [](const std::string& options) { return accepted(options + file(task(""))); };
  CHECK(with("%option template = \"furl::Scalar T\"\n").instantiations ==
        Strings{"float", "double", "std::complex<float>", "std::complex<double>"});
  CHECK(with("%option template = \"typename T\"\n").instantiations.empty());
  const Program two = with(
      "%option template = \"typename T, int W\"\n"
      "%option instantiate = \"std::array<int, 2>, 1; long, 2;\"\n");
  CHECK(two.template_head == "typename T, int W");
  CHECK(two.template_parameters == Strings{"T", "W"});
  CHECK(two.instantiations == Strings{"std::array<int, 2>, 1", "long, 2"});
}

TEST_CASE("globals get a type, and undeclared collections go first") {
  const Program program = accepted(R"(
N [hidden = off]
desc [type = "parsec_tiled_matrix_t *"]
bare
alpha [type = double]
beta [type = double hidden = on default = alpha]
info [type = "int*" default = NULL]
t(k) k = 0 .. desc->super.mt : V(k)
  WRITE X -> desc(k, 0) -> bare(k, k, k)
BODY
END)");
  using Summary = std::tuple<std::string, std::string, bool, int, bool>;
  std::vector<Summary> globals;
  globals.reserve(program.globals.size());
  for (const Global& g : program.globals) {
    globals.emplace_back(g.name.text, g.type, g.hidden, g.dimensions, g.untyped);
  }
  CHECK(globals == std::vector<Summary>{{"V", "parsec_data_collection_t*", false, 1, true},
                                        {"N", "int", false, 0, false},
                                        {"desc", "parsec_tiled_matrix_t *", false, 2, true},
                                        {"bare", "parsec_data_collection_t*", false, 3, true},
                                        {"alpha", "double", false, 0, false},
                                        {"beta", "double", true, 0, false},
                                        {"info", "int*", false, 0, false}});
  CHECK(program.globals[5].initial->scope == Scope::global);
  CHECK(program.globals[6].initial->kind == Expr::Kind::string);
  CHECK(program.classes[0].flows[0].dependencies[0].endpoint.target == 2);
}

TEST_CASE("a name refers to the innermost thing above it") {
  const Outcome outcome = run(file(R"(%assume N
t(j, k)
  k = N
  N = [N = k] N
  j = N
  : V(j)
  WRITE X <- NEW [rows = N]
  CTL c -> [k = 0 .. k] k ? c t(k, j) <- c t(0, 0)
  ; N
BODY
END)"));
  REQUIRE(outcome.entries.size() == 1);
  CHECK(outcome.entries[0].severity == Severity::warning);
  CHECK(outcome.program.assumptions[0].condition.scope == Scope::global);

  const TaskClass& t = outcome.program.classes[0];
  CHECK(t.definitions[0].values.scope == Scope::global);
  CHECK(t.definitions[1].values.scope == Scope::index);
  CHECK(t.definitions[2].values.scope == Scope::local);
  CHECK(t.definitions[0].parameter == 1);
  CHECK(t.definitions[1].parameter == -1);
  CHECK(t.definitions[2].parameter == 0);
  CHECK(t.affinity.arguments[0].scope == Scope::local);
  CHECK(t.priority->scope == Scope::local);
  CHECK(t.flows[0].dependencies[0].properties[0].value.scope == Scope::local);

  const Dependency& output = t.flows[1].dependencies[0];
  CHECK(output.indices[0].values.operands[1].scope == Scope::local);
  CHECK(output.guard->scope == Scope::index);
  CHECK(output.endpoint.arguments[0].scope == Scope::index);
  CHECK(output.endpoint.target == 0);
  CHECK(output.endpoint.target_flow == 1);
}

TEST_CASE("a flow's type spreads along its edges") {
  const std::string reader = task("READ Y <- X step(k)", "", "use");
  const std::string maker = task("WRITE X -> Y use(k)");
  CHECK(flow_types(file(maker + reader)) == Strings{"int", "int"});
  CHECK(flow_types(file(maker + task("READ Y [type = char] <- X step(k)", "", "use"))) ==
        Strings{"char", "char"});
  CHECK(flow_types("D [type = \"furl::Collection<std::array<int, 2>, 2>*\"]\n" +
                   file(task("WRITE X -> Y use(k) -> D(k, 0) CTL c") + reader)) ==
        Strings{"std::array<int, 2>", "", "std::array<int, 2>"});
  CHECK(flow_types("V [type = \"const Mesh&\"] N\n" + task("READ X <- V(k)")) ==
        Strings{"furl::detail::ElementOf<const Mesh&>"});
  CHECK(flow_types("N\n" + maker + reader) == Strings{"void", "void"});
}

TEST_CASE("new data takes the type of its maker's affinity") {
  CHECK(flow_types("D [type = \"furl::Vector<float>&\"]\n" +
                   file(task("READ Y <- X make(k)") +
                        "make(k) k = 0 : D(k) RW X <- NEW -> Y step(k)\nBODY\nEND")) ==
        Strings{"float", "float"});
}

TEST_CASE("untyped flows are in place unless they opt out") {
  const auto in_place = [](const std::string& jdf) {
    return accepted(jdf).classes[0].flows[0].in_place;
  };
  CHECK(in_place("N\n" + task("RW X <- V(k)")));
  CHECK_FALSE(in_place("N\n" + task("RW X [in_place = off] <- V(k)")));
  CHECK_FALSE(in_place(file(task("RW X <- V(k)"))));
  CHECK(in_place(file(task("RW X [in_place] <- V(k)"))));
  CHECK(in_place(file(task("RW X [in_place = upper] <- V(k)"))));
}

TEST_CASE("a body's type may be written in any case") {
  const Program program =
      accepted(file(task("") + "BODY [type = cuda]\nEND\nBODY [type = Level_Zero]\nEND"));
  CHECK(program.classes[0].bodies[0].type == BodyType::cpu);
  CHECK(program.classes[0].bodies[1].type == BodyType::cuda);
  CHECK(program.classes[0].bodies[2].type == BodyType::level_zero);
}

TEST_CASE("types differ only where no alias could join them") {
  CHECK(plainly_different("int", "unsigned"));
  CHECK(plainly_different("double", "long double"));
  CHECK(plainly_different("std::int32_t", "float"));
  CHECK(plainly_different("std::complex<float>", "std::complex< double >"));
  CHECK_FALSE(plainly_different("long", "signed long int"));
  CHECK_FALSE(plainly_different("long", "furl::Index"));
  CHECK_FALSE(plainly_different("double", "real"));
  CHECK_FALSE(plainly_different("std::complex<T>", "std::complex<double>"));
}

TEST_CASE("const belongs to the collection only before the star") {
  CHECK(classify("furl::Vector<int> const &").is_const);
  CHECK(classify("const ::furl::Vector<int>* const").is_const);
  CHECK_FALSE(classify("furl::Vector<int>* const").is_const);
}

}  // namespace furl::compiler::test
