// What schedulers may ask about a task before it runs: its costs, and its place in the order.
#include "analysis/costs.hpp"
#include "emit/class_writer.hpp"

namespace furl::compiler {
namespace {

bool needs_whole_numbers(Operator op) {
  return op == Operator::shift_left || op == Operator::shift_right || op == Operator::bit_xor;
}

}  // namespace

// Unlike other formulas it is worked out in doubles, so that `n / 1000` seconds are not 0.
std::string ClassWriter::cost_text(const Expr& cost) {
  const auto operand = [&](std::size_t i) { return cost_text(cost.operands[i]); };
  switch (cost.kind) {
    case Expr::Kind::name:
      return fmt::format("double({}{})", names_.user(cost.text), cost.members);
    case Expr::Kind::string:
      return fmt::format("double({}\n)", cost.text);
    case Expr::Kind::code:
      return fmt::format("[&]() -> double {{{}\n}}()", cost.text);
    case Expr::Kind::negate:
      return "(-" + operand(0) + ")";
    case Expr::Kind::logical_not:
      return "double(!" + operand(0) + ")";
    case Expr::Kind::binary:
      if (cost.op == Operator::remainder)
        return fmt::format("__builtin_fmod({}, {})", operand(0), operand(1));
      return fmt::format(
          fmt::runtime(needs_whole_numbers(cost.op) ? "double(furl::Index({}) {} furl::Index({}))"
                                                    : "double({} {} {})"),
          operand(0), symbol(cost.op), operand(1));
    case Expr::Kind::choice:
      return fmt::format("({} != 0 ? {} : {})", operand(0), operand(1), operand(2));
    default:
      return fmt::format("{}.0", cost.value);
  }
}

void ClassWriter::write_costs() {
  const CostFormulas formulas = cost_formulas(class_, program_);
  if (!formulas.any()) return;
  open_function(out_.format("[[gnu::cold]] $rt::Costs {}(const furl::Index* $key, "
                            "const $rt::Extent* $extents",
                            part("costs")),
                false);
  read_key(names_.own("key"));
  declare_locals();
  for (const Flow* const flow : data_flows()) {
    out_.line("[[maybe_unused]] const $rt::Extent& {} = $extents[{}];",
              names_.user(flow->name.text), flow_constant(names_, class_, *flow));
  }
  out_.line("$rt::Costs $costs;");
  const auto set = [&](const char* field, const Expr* formula) {
    if (formula == nullptr) return;
    out_.blame(formula->location);
    out_.line("$costs.{} = {};", field, cost_text(*formula));
    out_.stop_blaming();
  };
  set("flops", formulas.flops);
  set("core_seconds", formulas.core_seconds);
  set("gpu_seconds", formulas.gpu_seconds);
  set("cores", formulas.cores);
  out_.line("return $costs;");
  out_.close();
}

void ClassWriter::write_order() {
  if (!class_.priority && !class_.affine_time) return;
  open_function(out_.format("[[gnu::cold]] furl::Index {}(const furl::Index* $key", part("order")),
                false);
  read_key(names_.own("key"));
  if (class_.priority) {
    out_.line("return {}({});", part("priority"), key_names());
  } else {
    declare_locals();
    out_.comment("Its time in an affine schedule. The earliest comes first.");
    out_.line("return -({});", formulas_.value(*class_.affine_time));
  }
  out_.close();
}

}  // namespace furl::compiler
