#include "compiler/loops/random_nest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <span>

#include "analysis/expression.hpp"
#include "syntax/arithmetic.hpp"

namespace furl::compiler::test {
namespace {

using enum Operator;

/// A formula, and the same in C++.
struct Formula {
  Expr expr;
  std::string cpp;
};

Formula constant(int value) { return {number(value), std::to_string(value)}; }

Formula join(const Formula& left, Operator op, const Formula& right) {
  const std::map<Operator, const char*> symbols{
      {multiply, "*"},       {divide, "/"}, {remainder, "%"},   {add, "+"},
      {subtract, "-"},       {less, "<"},   {less_equal, "<="}, {greater, ">"},
      {greater_equal, ">="}, {equal, "=="}, {not_equal, "!="},  {logical_and, "&&"},
      {logical_or, "||"}};
  return {binary(left.expr, op, right.expr),
          fmt::format("({} {} {})", left.cpp, symbols.at(op), right.cpp)};
}

Formula extreme(const Formula& a, Operator op, const Formula& b) {
  return {node(Expr::Kind::choice, {binary(a.expr, op, b.expr), a.expr, b.expr}),
          fmt::format("std::{}({}, {})", op == less ? "min" : "max", a.cpp, b.cpp)};
}

struct RandomTile {
  int collection;
  std::vector<Formula> indices;
  bool is_written;
};

class Generator {
 public:
  Generator(const std::string& name, std::mt19937& random) : random_(random) {
    made_.nest.name = name;
    made_.nest.prologue = "#include \"mix.hpp\"\n";
    made_.nest.parameters = {{"A", "furl::TiledMatrix<Bits>&", {".mt", ".nt"}},
                             {"V", "furl::Vector<Bits>&", {".nt"}},
                             {"B", "const furl::TiledMatrix<Bits>&", {".mt", ".nt"}},
                             {"N", "int"},
                             {"M", "int"}};
    made_.cpp =
        fmt::format("void {}(Matrix& A, Vector& V, const Matrix& B, int N, int M) {{\n", name);
  }

  RandomNest make() {
    loop();
    if (made_.nest.calls.size() < 3 && one_in(3)) statement();
    made_.cpp += "}\n";
    return made_;
  }

 private:
  // Not the standard's distributions, which differ between libraries.
  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  bool one_in(int count) { return below(count) == 0; }

  template <typename T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  Formula size() {
    const std::string name = one_in(3) ? "M" : "N";
    return {name_in(Scope::global, name), name};
  }

  Formula variable() {
    if (variables_.empty()) return constant(below(2));
    const std::string& name = variables_[below(variables_.size())];
    return {name_in(Scope::local, name), name};
  }

  Formula shifted(const Formula& formula) {
    return one_in(2) ? formula : join(formula, among({add, subtract}), constant(1));
  }

  Formula low_bound() {
    if (one_in(2)) return constant(below(2));
    const Formula near = shifted(variable());
    return one_in(4) ? extreme(near, greater, constant(1)) : near;
  }

  Formula high_bound() {
    Formula end = shifted(size());
    if (!one_in(3)) return end;
    if (one_in(4)) return join(end, divide, constant(2));
    return extreme(end, less, variables_.empty() ? size() : join(variable(), add, constant(2)));
  }

  // With more of the odd ones, too many nests take isl seconds, or are refused.
  Formula subscript() {
    Formula index = shifted(variable());
    switch (below(40)) {
      case 0:
        return join(size(), subtract, index);
      case 1:
        return join(index, add, variable());
      case 2:
        return join(constant(2), multiply, index);
      case 3:
        return join(index, among({divide, remainder}), constant(2));
      case 4:
        return constant(below(2));
      default:
        return index;
    }
  }

  Formula comparison() {
    const Formula left = variable();
    if (one_in(4)) return join(join(left, remainder, constant(2 + below(2))), equal, constant(0));
    const Formula right = shifted(one_in(3) ? size() : variable());
    return join(left, among({less, greater_equal, equal, not_equal}), right);
  }

  Formula condition() {
    Formula first = comparison();
    if (one_in(8)) return {node(Expr::Kind::logical_not, {first.expr}), "!" + first.cpp};
    if (!one_in(4)) return first;
    const Operator op = among({logical_and, logical_or});
    return join(first, op, comparison());
  }

  void line(const std::string& text) {
    made_.cpp += std::string(2 * levels_.size() + 2, ' ') + text + "\n";
  }

  void within(const std::string& head, const Nest::Level& level,
              const std::function<void()>& body) {
    line(head + " {");
    levels_.push_back(level);
    body();
    levels_.pop_back();
    line("}");
  }

  void statement() {
    if (variables_.size() < 3 && below(4) > std::ssize(variables_)) return loop();
    if (!one_in(4)) return call();
    const Formula test = condition();
    within("if (" + test.cpp + ")", {test.expr}, [&] { call(); });
    if (one_in(2)) within("else", {opposite(test.expr)}, [&] { call(); });
  }

  void loop() {
    const std::string name(1, "ijk"[variables_.size()]);
    const Formula counter{name_in(Scope::local, name), name};
    const int step = among({1, 1, 1, 1, -1, -1, -1, 2, -2, 3});
    const Formula low = low_bound();
    const Formula high = high_bound();
    const Formula& first = step > 0 ? low : high;
    const Formula test = step > 0 ? join(counter, among({less, less_equal}), high)
                                  : join(counter, among({greater, greater_equal}), low);
    variables_.push_back(name);
    within(fmt::format("for (int {0} = {1}; {2}; {0} += {3})", name, first.cpp, test.cpp, step),
           {test.expr, name, first.expr, step, ++places_}, [&] {
             statement();
             if (made_.nest.calls.size() < 2 && one_in(2)) statement();
           });
    variables_.pop_back();
  }

  RandomTile tile(bool is_written) {
    RandomTile tile{is_written ? below(2) : among({0, 0, 1, 1, 2}), {}, is_written};
    tile.indices.resize(tile.collection == 1 ? 1 : 2);
    for (Formula& index : tile.indices) index = join(subscript(), add, constant(32));
    return tile;
  }

  /// Keeps a call from getting a written tile twice, unless it always does.
  static std::optional<Formula> are_distinct(const std::vector<RandomTile>& tiles) {
    std::optional<Formula> all;
    for (auto a = tiles.begin(); a != tiles.end(); ++a) {
      for (auto b = tiles.begin(); b != a; ++b) {
        if (a->collection != b->collection || !(a->is_written || b->is_written)) continue;
        if (std::ranges::equal(a->indices, b->indices, {}, &Formula::cpp, &Formula::cpp)) continue;
        Formula differ = join(a->indices[0], not_equal, b->indices[0]);
        if (a->indices.size() > 1) {
          differ = join(differ, logical_or, join(a->indices[1], not_equal, b->indices[1]));
        }
        all = all ? join(*all, logical_and, differ) : differ;
      }
    }
    return all;
  }

  void call() {
    const std::string modes = among({"w", "rw", "rw", "rw", "wr", "rrw", "ww"});
    std::vector<RandomTile> tiles;
    for (const char mode : modes) tiles.push_back(tile(mode == 'w'));
    const auto write = [&] { write_call("mix_" + modes, tiles); };
    const std::optional<Formula> guard = are_distinct(tiles);
    guard ? within("if (" + guard->cpp + ")", {guard->expr}, write) : write();
  }

  void write_call(const std::string& kernel, const std::vector<RandomTile>& tiles) {
    Nest::Call call{.name = fmt::format("call{}", made_.nest.calls.size()),
                    .callee = kernel,
                    .levels = levels_,
                    .place = ++places_};
    std::string cpp = fmt::format("{}({}", kernel, places_);
    for (const std::string& name : variables_) cpp += fmt::format(" + 31 * {}", name);
    for (const RandomTile& tile : tiles) {
      Nest::Argument argument{.collection = tile.collection,
                              .is_written = tile.is_written,
                              .name = fmt::format("x{}", call.arguments.size()),
                              .type = "ConstTile"};
      cpp += ", " + made_.nest.parameters[tile.collection].name;
      for (const Formula& index : tile.indices) {
        cpp += (argument.indices.empty() ? "(" : ", ") + index.cpp;
        argument.indices.push_back(index.expr);
      }
      cpp += ")";
      call.arguments.push_back(argument);
    }
    line(cpp + ");");
    made_.nest.calls.push_back(call);
  }

  std::mt19937& random_;
  RandomNest made_;
  Nest::Levels levels_;
  std::vector<std::string> variables_;
  int places_ = 0;
};

using Visit = std::function<void(const Nest::Call&, const Values&)>;

/// Runs `calls`, which share their first `depth` levels.
void run_from(std::span<const Nest::Call> calls, std::size_t depth, Values& values,
              const Visit& visit) {
  while (!calls.empty()) {
    const Nest::Call& call = calls.front();
    std::size_t count = 1;
    if (call.levels.size() == depth) {
      visit(call, values);
    } else if (const Nest::Level& level = call.levels[depth]; level.is_loop()) {
      count = std::ranges::count_if(calls, [&](const Nest::Call& other) {
        return other.levels.size() > depth && other.levels[depth].place == level.place;
      });
      std::int64_t& counter = values[level.variable];
      for (counter = evaluate(level.first, values); evaluate(level.condition, values) != 0;
           counter += level.step) {
        run_from(calls.first(count), depth + 1, values, visit);
      }
    } else if (evaluate(level.condition, values) != 0) {
      run_from(calls.first(1), depth + 1, values, visit);  // Here a condition has only one call.
    }
    calls = calls.subspan(count);
  }
}

}  // namespace

RandomNest random_nest(const std::string& name, unsigned seed) {
  for (std::mt19937 random(seed);;) {
    RandomNest made = Generator(name, random).make();
    int calls = 0;
    run_in_order(made.nest, {{"N", 6}, {"M", 5}}, [&](auto&, auto&) { ++calls; });
    if (calls >= 10) return made;
  }
}

std::int64_t evaluate(const Expr& formula, const Values& values) {
  const auto part = [&](int i) { return evaluate(formula.operands[i], values); };
  if (formula.kind == Expr::Kind::integer) return formula.value;
  if (formula.kind == Expr::Kind::name) return values.at(formula.text);
  if (formula.kind == Expr::Kind::logical_not) return part(0) == 0 ? 1 : 0;
  if (formula.kind == Expr::Kind::choice) return part(0) != 0 ? part(1) : part(2);
  return apply(formula.op, part(0), part(1)).value();
}

void run_in_order(const Nest& nest, Values values, const Visit& visit) {
  run_from(nest.calls, 0, values, visit);
}

}  // namespace furl::compiler::test
