#include <catch2/catch.hpp>

#include "front_end.hpp"

namespace furl::compiler::test {
namespace {

std::string with_flows(const std::string& flows) { return file(task(flows)); }
std::string untyped(const std::string& flows) {
  return "V [type = \"parsec_data_collection_t*\"]\nN\n" + task(flows);
}

}  // namespace

TEST_CASE("a reduction that makes no sense is an error") {
  expect(Severity::error,
         {{with_flows("CTL X [`reduce = f]"), "no data to reduce"},
          {with_flows("WRITE X [`reduce = f]"), "no operands to reduce"},
          {"V\nN\n" + task("RW X [`reduce = f] <- V(k)"), "needs the type of the entries"},
          {"extern \"C\" %{\n#include \"parsec.h\"\n%}\n" + untyped("RW X [`reduce = f] <- V(k)"),
           "PaRSEC's interface cannot have 'reduce'"},
          {with_flows("RW X [`reduce = f in_place] <- V(k)"), "cannot be 'in_place'"},
          {with_flows("RW X [reduce = f] <- V(k) <- `NEW"), "cannot be an operand"},
          {with_flows("RW X [`reduce] <- V(k)"), "needs a C++ callable"},
          {with_flows("RW X [`reduce = \"\"] <- V(k)"), "needs a C++ callable"},
          {with_flows("RW X [reduce = f ordered = `maybe] <- V(k)"), "must be on or off"},
          {with_flows("RW X [`ordered] <- V(k)"), "needs 'reduce'"},
          {with_flows("RW `X [type = int reduce = f]"), "has no input"},
          {with_flows("RW X <- V(k) [`reduce = f]"), "goes after the flow's name"},
          {with_flows("RW X [reduce = f] <- V(`0 .. 3)"), "one value is needed"}});
  expect(Severity::warning, {{with_flows("RW X [`reduse = f] <- V(k)"), "'reduce'"}});
}

TEST_CASE("a reduction gathers, and only reads its elements") {
  accepted("V [type = \"const furl::Vector<int>&\"]\nN\n" +
               task("RW X [reduce = f ordered] <- V(k) <- NULL <- X step(0 .. k-1)\n"
                    "  <- [u = 0 .. k-1] u > 2 ? X step(u) : V(k)"),
           Stage::supported);
}

}  // namespace furl::compiler::test
