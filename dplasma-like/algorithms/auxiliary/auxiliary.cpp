#include <furl/la/auxiliary.hpp>

#include "algorithms/arguments.hpp"
#include "algorithms/auxiliary/blocks.hpp"
#include "algorithms/auxiliary/random.hpp"
#include "kernels/blas.hpp"
#include "kernels/scalars.hpp"

namespace furl::la {
namespace {

void check_pair(Context& context, const Call& call, Op op, const Argument& a, const Argument& b) {
  check_arguments(context, call, {a}, {b}, [&](const Require& require) {
    require.same_size(rows(a, op), rows(b));
    require.same_size(columns(a, op), columns(b));
  });
}

template <Scalar T>
void add(Part part, Op op, T alpha, const TiledMatrix<T>& a, T beta, TiledMatrix<T>& b) {
  pair_blocks(part, op, a, b, [&](const Block& from, const Block& to) {
    blas::geadd<T>(host, to.part, op, alpha, from.as<const T>(), beta, to.as<T>());
  });
}

}  // namespace

template <Scalar T>
void lacpy(Context& context, Part part, const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  check_pair(context, {"lacpy", {{"part", part}}}, Op::none, {"a", a}, {"b", b});
  pair_blocks(part, Op::none, a, b, copy_block);
}

template <Scalar T>
void geadd(Context& context, Part part, Op op, Factor<T> alpha, const TiledMatrix<T>& a,
           Factor<T> beta, TiledMatrix<T>& b) {
  const Call call{"geadd", {{"part", part}, {"op", op}, {"alpha", alpha}, {"beta", beta}}};
  check_pair(context, call, op, {"a", a}, {"b", b});
  add(part, op, alpha, a, beta, b);
}

template <Scalar T>
void transpose(Context& context, Op op, const TiledMatrix<T>& a, TiledMatrix<T>& b) {
  check_pair(context, {"transpose", {{"op", op}}}, op, {"a", a}, {"b", b});
  add(Part::all, op, T{1}, a, T{}, b);
}

template <Scalar T>
void laset(Context& context, Part part, Factor<T> off_diagonal, Factor<T> diagonal,
           TiledMatrix<T>& a) {
  const Call call{"laset",
                  {{"part", part}, {"off_diagonal", off_diagonal}, {"diagonal", diagonal}}};
  check_arguments(context, call, {}, {{"a", a}});
  write_blocks(part, a, [&](const Block& block) {
    blas::laset<T>(host, block.part, off_diagonal,
                   block.starts_on_diagonal() ? diagonal : off_diagonal, block.as<T>());
  });
}

template <Scalar T>
void generate_random(Context& context, std::uint64_t seed, TiledMatrix<T>& a) {
  check_arguments(context, {"generate_random", {{"seed", seed}}}, {}, {{"a", a}});
  write_blocks(Part::all, a, [&](const Block& block) {
    random_tile(seed, block.row, block.column, block.as<T>());
  });
}

template <Scalar T>
void generate_hermitian(Context& context, Part part, std::uint64_t seed, Real<T> shift,
                        TiledMatrix<T>& a) {
  const Call call{"generate_hermitian", {{"part", part}, {"seed", seed}, {"shift", shift}}};
  check_arguments(context, call, {}, {{"a", a}}, [&](const Require& require) {
    require.same_size(rows({"a", a}), columns({"a", a}));
  });
  write_blocks(part, a, [&](const Block& each) {
    for (Index j = 0; j < each.columns; ++j) {
      const Index first = each.first(j);
      hermitian_tile<T>(seed, shift, each.row + first, each.column + j,
                        block(each.as<T>(), first, j, each.end(j) - first, 1));
    }
  });
}

#define FURL_INSTANTIATE(T)                                                                 \
  template void lacpy<T>(Context&, Part, const TiledMatrix<T>&, TiledMatrix<T>&);           \
  template void geadd<T>(Context&, Part, Op, T, const TiledMatrix<T>&, T, TiledMatrix<T>&); \
  template void transpose<T>(Context&, Op, const TiledMatrix<T>&, TiledMatrix<T>&);         \
  template void laset<T>(Context&, Part, T, T, TiledMatrix<T>&);                            \
  template void generate_random<T>(Context&, std::uint64_t, TiledMatrix<T>&);               \
  template void generate_hermitian<T>(Context&, Part, std::uint64_t, Real<T>, TiledMatrix<T>&);
FURL_FOR_EACH_SCALAR(FURL_INSTANTIATE)

}  // namespace furl::la
