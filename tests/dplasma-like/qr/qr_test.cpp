// QR and LQ in both formats, and their Q.
#include <catch2/catch.hpp>

#include "kernels/lapacke.hpp"
#include "qr_checks.hpp"
#include "support/hard_matrices.hpp"

namespace furl::la::test {
namespace {

// LQ gets the mirror image, so that every format sees the same tree.
template <Scalar T>
void check_formats(Index rows, Index columns, const Setup& setup = {}) {
  check_qr<T>(Format::tile_qr, rows, columns, setup);
  check_qr<T>(Format::tile_lq, columns, rows, setup);
  check_qr<T>(Format::panel_qr, rows, columns, setup);
}

TEMPLATE_LIST_TEST_CASE("QR factors tall matrices with ragged tiles", "[qr][anywhere]", Scalars) {
  check_formats<TestType>(23, 12, {.spec{.tile_rows = 7}, .options{Tree::binary, 3}});
}

TEMPLATE_LIST_TEST_CASE("QR factors wide ones", "[qr][alone][anywhere]", Scalars) {
  check_formats<TestType>(12, 23, {.spec{.tile_rows = 7}, .options{Tree::flat, 3}});
}

TEST_CASE("QR takes sizes of 0 and 1, and a single tile", "[qr]") {
  for (const Index order : {0, 1, 5}) check_formats<double>(order, order, {.options{}});
}

TEST_CASE("QR takes a single row or column, or none", "[qr][alone][anywhere]") {
  for (const Index size : {0, 1}) {
    for (const Tree tree : {Tree::automatic, Tree::binary}) {
      check_formats<double>(size, 7, {.options{tree}});
      check_formats<double>(7, size, {.options{tree}});
    }
  }
}

TEST_CASE("QR takes the largest tile size", "[qr][alone]") {
  check_formats<double>(
      7, 5, {.spec{.tile_rows = std::numeric_limits<Index>::max()}, .other_tile = 3, .options{}});
}

TEST_CASE("QR takes matrices of different distributions", "[qr]") {
  const std::vector<MatrixSpec> specs = distributions(3);
  for (std::size_t i = 0; i < specs.size(); ++i) {
    CAPTURE(i);
    const MatrixSpec& other = specs[(i + 1) % specs.size()];
    check_qr<double>(formats[i % 3], 14, 11, {.spec = specs[i], .other = other, .other_tile = 4});
  }
}

TEST_CASE("QR takes each distribution with every format, tree and shape", "[.][full][qr]") {
  const std::vector<MatrixSpec> specs = distributions(3);
  for (std::size_t i = 0; i < specs.size(); ++i) {
    CAPTURE(i);
    Setup setup{.spec = specs[i], .other = specs[(i + 2) % specs.size()], .is_brief = false};
    check_formats<double>(25, 11, setup);
    setup.options.tree = i % 2 == 0 ? Tree::binary : Tree::flat;
    setup.margin = 2 + static_cast<Index>(i % 2);
    check_formats<Number>(10, 17, setup);
  }
}

TEST_CASE("QR works on views, and leaves the entries around them", "[qr][anywhere]") {
  check_qr<Number>(Format::tile_qr, 13, 9, {.margin = 5});
  check_qr<Number>(Format::tile_lq, 13, 9, {.margin = 3});
  check_qr<Number>(Format::panel_qr, 9, 13, {.margin = 3});
}

// Their panel kernels recurse.
TEMPLATE_LIST_TEST_CASE("QR takes inner blocks of many columns", "[qr][alone][anywhere]", Scalars) {
  const Setup setup{.spec{.tile_rows = 27}, .other_tile = 2, .options{Tree::binary, 21}};
  check_qr<TestType>(Format::tile_qr, 60, 27, setup);
  check_qr<TestType>(Format::tile_lq, 29, 40, {.spec = setup.spec, .options{Tree::flat, 1000}});
}

template <Scalar T>
void check_hard_matrices(Format format, Index rows, Index columns, const Setup& setup) {
  for (const HardMatrix& hard : hard_matrices<T>(rows, columns)) {
    CAPTURE(hard.name);
    check(run_qr<T>(format, hard.values, setup));
  }
}

TEST_CASE("QR factors LAPACK's hard matrices", "[qr][alone]") {
  check_hard_matrices<float>(Format::tile_qr, 12, 8, {.options{Tree::binary, 2}});
  check_hard_matrices<Number>(Format::panel_qr, 8, 8, {});
}

TEMPLATE_LIST_TEST_CASE("QR factors them in every format", "[.][full][qr]", Scalars) {
  for (const Format format : formats) {
    check_hard_matrices<TestType>(format, 18, 12, {.options{Tree::binary, 2}});
  }
}

TEMPLATE_LIST_TEST_CASE("QR factors wide ones of them", "[.][full][qr][alone]", Scalars) {
  for (const Format format : formats) {
    check_hard_matrices<TestType>(format, 12, 23, {.options{Tree::flat, 3}});
  }
}

TEST_CASE("each rank combines its own tiles first", "[qr]") {
  Context context({.threads = 1, .gpus = 0});
  const int ranks = context.ranks();
  const MatrixSpec spec{.tile_rows = 2, .grid{.rows = ranks}};
  auto a = distribute<double>(random_matrix<double>(40, 4), spec, context);
  geqrf(context, a);
  // For each of R's three tiles, a pivot goes to each rank but one, and comes back at most once.
  CHECK(total(context, &Statistics::tiles_sent) <= Index{3} * 2 * (ranks - 1));
}

// furlc only samples these graphs, so here they are checked with their real sizes.
TEST_CASE("the graphs of QR are sound and make no hidden copies", "[qr]") {
  Context context({.threads = 3, .check = true});
  Setup setup{.spec{.tile_rows = 2, .grid{.columns = 1}}, .options{}, .context = &context};
  check_qr<double>(Format::tile_qr, 37, 4, setup);  // Several chains, each of several tiles.
  check_qr<double>(Format::panel_qr, 15, 9, setup);
  setup.options.tree = Tree::binary;
  check_qr<double>(Format::tile_qr, 21, 9, setup);
  CHECK(total(context, &Statistics::hidden_copies) == 0);
}

TEST_CASE("a tall matrix gets a tree, and a square one on one rank does not", "[qr][alone]") {
  Context context({.threads = 4});
  const auto tasks = [&](Index rows, Index columns, Tree tree) {
    auto a = distribute<double>(random_matrix<double>(rows, columns), {.tile_rows = 2}, context);
    const Index before = context.statistics().tasks;
    geqrf(context, a, {tree});
    return context.statistics().tasks - before;
  };
  CHECK(tasks(64, 2, Tree::automatic) > tasks(64, 2, Tree::flat));
  CHECK(tasks(64, 2, Tree::automatic) < tasks(64, 2, Tree::binary));
  CHECK(tasks(16, 16, Tree::automatic) == tasks(16, 16, Tree::flat));
}

TEST_CASE("the binary tree takes more rows than it has chains", "[qr][alone]") {
  const Dense column = random_matrix<double>(1100, 1);
  auto a = distribute<double>(column, {.tile_rows = 1});
  auto c = distribute<double>(column, {.tile_rows = 1});
  unmqr(world(), Side::left, Op::adjoint, a, geqrf(world(), a, {Tree::binary}), c);
  const Dense r = triangle_of(Dense(a), Uplo::upper);
  CHECK(in_epsilons<double>(norm(Dense(c) - r), norm(column)) < residual_limit);
}

TEST_CASE("split tasks give a QR too", "[qr]") {
  Context context(
      {.threads = 2, .gpus = 0, .inner_tile = 4, .splitting = Splitting::always, .check = true});
  Setup setup{.spec{.tile_rows = 11}, .options{Tree::binary, 3}, .context = &context};
  check_qr<Number>(Format::tile_qr, 26, 29, setup);
  setup.options.tree = Tree::flat;
  check_qr<Number>(Format::tile_lq, 17, 26, setup);
  CHECK(total(context, &Statistics::nested_tasks) > total(context, &Statistics::tasks));
  CHECK(total(context, &Statistics::hidden_copies) == 0);
}

TEMPLATE_LIST_TEST_CASE("whole panels give LAPACK's vectors and tau", "[qr][alone][anywhere]",
                        Scalars) {
  using T = TestType;
  const auto [m, n] = GENERATE(std::pair(17, 11), std::pair(11, 17));
  const int k = std::min(m, n);
  const QrResults ours = run_qr<T>(Format::panel_qr, random_matrix<T>(m, n), {});
  const auto typed = [](const Dense& a) {
    std::vector<T> entries(a.entries.size());
    std::ranges::transform(a.entries, entries.begin(), as<T>);
    return entries;
  };
  const auto distance = [&](const std::vector<T>& entries, const Dense& wanted) {
    Dense found(wanted.rows, wanted.columns);
    std::ranges::copy(entries, found.entries.begin());
    return in_epsilons<T>(norm(found - wanted), norm(wanted));
  };
  std::vector<T> work(1000);

  std::vector<T> a = typed(ours.a);
  std::vector<T> tau(k);
  FURL_LAPACKE(T, geqrf)(LAPACK_COL_MAJOR, m, n, a.data(), m, tau.data(), work.data(), 1000);
  CHECK(distance(a, ours.factored) < residual_limit);
  CHECK(distance(tau, ours.tau) < residual_limit);

  a = typed(ours.factored);
  tau = typed(ours.tau);
  std::vector<T> q = typed(identity(m, m));
  const auto multiply = vendor::for_precision<T>(LAPACKE_sormqr_work, LAPACKE_dormqr_work,
                                                 LAPACKE_cunmqr_work, LAPACKE_zunmqr_work);
  multiply(LAPACK_COL_MAJOR, 'L', 'N', m, m, k, a.data(), m, tau.data(), q.data(), m, work.data(),
           1000);
  CHECK(distance(q, ours.q) < residual_limit);

  a.resize(m * m);
  const auto generate = vendor::for_precision<T>(LAPACKE_sorgqr_work, LAPACKE_dorgqr_work,
                                                 LAPACKE_cungqr_work, LAPACKE_zungqr_work);
  generate(LAPACK_COL_MAJOR, m, m, k, a.data(), m, tau.data(), work.data(), 1000);
  CHECK(distance(a, ours.q) < residual_limit);
}

TEST_CASE("QR runs on GPUs with more tasks in flight than streams", "[.][gpu][qr]") {
  const int streams = GENERATE(1, 2);
  Context context({.threads = 2, .gpu_streams = streams, .gpu_only = true});
  REQUIRE(context.gpus() > 0);
  const Setup setup{.spec{.tile_rows = 8}, .options{Tree::binary, 3}, .context = &context};
  auto a = distribute<double>(random_matrix<double>(48, 48), setup.spec, context);
  geqrf(context, a, {Tree::flat});
  // All that is to the right of a panel: 6 x 5 + 5 x 4 + ... + 2 x 1 tiles.
  CHECK(total(context, &Statistics::gpu_tasks) == 70);
  check_formats<double>(45, 43, setup);
}

TEST_CASE("QR runs with a pool of a few tiles, and its panels are split", "[.][gpu][qr]") {
  constexpr Index tile_bytes = sizeof(double) * 16 * 16;
  Context context({.threads = 2,
                   .gpu_bytes = 5 * tile_bytes,
                   .gpu_only = true,
                   .inner_tile = 8,
                   .splitting = Splitting::always});
  check_formats<double>(53, 40,
                        {.spec{.tile_rows = 16}, .options{Tree::flat, 6}, .context = &context});
  CHECK(total(context, &Statistics::gpu_tasks) > 0);
  CHECK(total(context, &Statistics::nested_tasks) > 0);
}

}  // namespace
}  // namespace furl::la::test
