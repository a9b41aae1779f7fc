// Seeded random sequences of inserted tasks, against their sequential result.
#include "runtime/insert/random_program.hpp"

namespace {

void check_seeds(unsigned first, unsigned last) {
  const std::array policies{"steal", "priority", "steal", "multiprio", "steal", "dmdas"};
  constexpr unsigned seeds_per_context = 5;
  for (unsigned group = first / seeds_per_context; group < last / seeds_per_context; ++group) {
    Context context({.threads = 1 + static_cast<int>(group % 5 % 3),
                     .scheduler = policies.at(group / 2 % policies.size()),
                     .check = group % 2 == 1});
    for (unsigned i = 0; i < seeds_per_context; ++i) {
      const unsigned seed = group * seeds_per_context + i;
      CAPTURE(seed);
      furl::TiledMatrix<double> matrix(context, spec_for(seed));
      matrix.fill(numbered_entry);
      CHECK(RandomProgram<OnCore>(matrix, seed).run(150));
    }
  }
}

}  // namespace

TEST_CASE("random inserted programs give their sequential result") { check_seeds(0, 40); }

TEST_CASE("so do many more", "[.many-seeds]") { check_seeds(40, 640); }
