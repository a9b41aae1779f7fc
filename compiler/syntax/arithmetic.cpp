#include "syntax/arithmetic.hpp"

namespace furl::compiler {
namespace {

__extension__ using Wide = __int128;

Wide exact(Operator op, Wide a, Wide b) {
  switch (op) {
    case Operator::multiply:
      return a * b;
    case Operator::divide:
      return a / b;
    case Operator::remainder:
      return a % b;
    case Operator::add:
      return a + b;
    case Operator::subtract:
      return a - b;
    case Operator::shift_left:
      return a << b;
    case Operator::shift_right:
      return a >> b;
    case Operator::less:
      return a < b;
    case Operator::less_equal:
      return a <= b;
    case Operator::greater:
      return a > b;
    case Operator::greater_equal:
      return a >= b;
    case Operator::equal:
      return a == b;
    case Operator::not_equal:
      return a != b;
    case Operator::bit_xor:
      return a ^ b;
    case Operator::logical_and:
      return a != 0 && b != 0;
    case Operator::logical_or:
      return a != 0 || b != 0;
  }
  return 0;
}

}  // namespace

std::optional<std::int64_t> apply(Operator op, std::int64_t a, std::int64_t b) {
  const bool divides = op == Operator::divide || op == Operator::remainder;
  const bool shifts = op == Operator::shift_left || op == Operator::shift_right;
  if ((divides && b == 0) || (shifts && (b < 0 || b > 62))) return std::nullopt;
  const Wide result = exact(op, a, b);
  const auto narrow = static_cast<std::int64_t>(result);
  return narrow == result ? std::optional(narrow) : std::nullopt;
}

}  // namespace furl::compiler
