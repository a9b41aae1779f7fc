#include "clang/nest.hpp"

#include <iomanip>
#include <sstream>

#include "clang/findings.hpp"
#include "syntax/parse.hpp"

namespace furl::compiler {
namespace {

// One list of each type's fields serves both directions.
void fields(Location& at, auto& visit) { visit(at.line, at.column, at.end_line, at.end_column); }
void fields(Nest::Parameter& p, auto& visit) { visit(p.name, p.type, p.extents); }
void fields(Nest::Declaration& d, auto& visit) { visit(d.name, d.cpp); }
void fields(Nest::Limit& l, auto& visit) { visit(l.levels, l.condition, l.type, l.location); }
void fields(Nest::Refusal& r, auto& visit) { visit(r.location, r.reason); }

void fields(Nest::Level& l, auto& visit) {
  visit(l.condition, l.variable, l.first, l.step, l.place, l.location);
}

void fields(Nest::Argument& a, auto& visit) {
  visit(a.cpp, a.collection, a.indices, a.is_written, a.name, a.type, a.location);
}

void fields(Nest::Call& c, auto& visit) {
  visit(c.name, c.callee, c.levels, c.arguments, c.in_sight, c.place, c.location);
}

void fields(Nest& n, auto& visit) {
  visit(n.name, n.parameters, n.natural_sizes, n.unsigned_sizes, n.boolean_sizes, n.calls, n.limits,
        n.prologue, n.refusals, n.failure);
}

struct Encoder {
  std::ostringstream out;

  void operator()(auto&... values) { (write(values), ...); }

  void write(std::string& text) { out << ' ' << std::quoted(text); }
  void write(Expr& formula) { write_formula(out, formula); }

  template <typename T>
  void write(std::vector<T>& items) {
    out << '\n' << items.size();
    for (T& item : items) write(item);
  }

  template <typename T>
  void write(T& value) {
    if constexpr (std::is_integral_v<T>) {
      out << ' ' << value;
    } else {
      fields(value, *this);
    }
  }
};

struct Decoder {
  std::istringstream in;

  void operator()(auto&... values) { (read(values), ...); }

  void read(std::string& text) { in >> std::quoted(text); }
  void read(Expr& formula) { formula = read_formula(in); }

  template <typename T>
  void read(std::vector<T>& items) {
    std::size_t count = 0;
    for (in >> count; count > 0 && in; --count) read(items.emplace_back());
  }

  template <typename T>
  void read(T& value) {
    if constexpr (std::is_integral_v<T>) {
      in >> value;
    } else {
      fields(value, *this);
    }
  }
};

}  // namespace

// The parser knows best: some words are reserved at the start of a line, and some in brackets.
bool is_free_in_jdf(const std::string& word) {
  const Source source{"", word + " [default = " + word + "]\n"};
  Diagnostics diagnostics(source);
  const Program program = parse(source, diagnostics);
  return !diagnostics.has_errors() && program.globals.size() == 1 &&
         program.globals[0].properties.at(0).value.text == word;
}

std::string encode(Nest nest) {
  Encoder encoder;
  encoder(nest);
  return encoder.out.str() + " end\n";
}

std::optional<Nest> decode_nest(const std::string& text) {
  Nest nest;
  std::string last;
  Decoder{std::istringstream(text)}(nest, last);
  return last == "end" ? std::optional(nest) : std::nullopt;
}

}  // namespace furl::compiler
