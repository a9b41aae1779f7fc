// What LAPACK's own tester leaves out: matrices of many tiles, threads, and fork.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <random>
#include <thread>

#include "real_library.hpp"

namespace drop_in_test {
namespace {

constexpr int n = 600;
constexpr int ld = n + 5;
constexpr int sides = 40;

std::vector<double> random_matrix(unsigned seed, double diagonal) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> any(-1, 1);
  std::vector<double> entries(std::size_t{ld} * n);
  for (double& entry : entries) entry = any(engine);
  for (std::size_t i = 0; i < n; ++i) entries[i * (ld + 1)] += diagonal;
  return entries;
}

struct Arguments {
  explicit Arguments(double diagonal) : a(random_matrix(1, diagonal)) {}

  std::vector<double> a;
  std::vector<double> b = random_matrix(2, 0);
  std::vector<int> pivots = std::vector(n, 0);
  int info = 99;

  [[nodiscard]] bool is_like(const Arguments& other) const {
    return info == other.info && pivots == other.pivots && distance(a, other.a) < tolerance &&
           distance(b, other.b) < tolerance;
  }
};

Arguments solved(By by) {
  Arguments x(0);
  call(by, "dgesv_", &n, &sides, x.a.data(), &ld, x.pivots.data(), x.b.data(), &ld, &x.info);
  return x;
}

template <typename F>
bool agree(double diagonal, F routine) {
  Arguments ours(diagonal);
  Arguments theirs(diagonal);
  routine(By::furl, ours);
  routine(By::real, theirs);
  return ours.info == 0 && ours.is_like(theirs);
}

TEST_CASE("each routine agrees with LAPACK's", "[served]") {
  constexpr int less = n - 50;
  CHECK(solved(By::furl).is_like(solved(By::real)));
  CHECK(agree(n,
              [](By by, Arguments& x) { call(by, "dpotrf_", "u", &n, x.a.data(), &ld, &x.info); }));
  CHECK(agree(n, [](By by, Arguments& x) {
    call(by, "dposv_", "L", &n, &sides, x.a.data(), &ld, x.b.data(), &ld, &x.info);
  }));
  CHECK(agree(0, [&](By by, Arguments& x) {
    call(by, "dgetrf_", &less, &n, x.a.data(), &ld, x.pivots.data(), &x.info);
  }));
  CHECK(agree(0, [&](By by, Arguments& x) {
    const int work_size = 64 * n;
    std::vector<double> work(work_size);
    call(by, "dgeqrf_", &n, &less, x.a.data(), &ld, x.b.data(), work.data(), &work_size, &x.info);
  }));
}

// The script that runs this fails if any call is forwarded.
TEST_CASE("a call that comes during a fork waits for it", "[served][forks]") {
  std::vector<double> identity(std::size_t{ld} * n);
  for (std::size_t i = 0; i < n; ++i) identity[i * (ld + 1)] = 1;
  std::atomic<int> calls{0};
  const std::jthread busy([&](const std::stop_token& stop) {
    for (int info = 0; !stop.stop_requested(); ++calls) {
      call(By::furl, "dpotrf_", "u", &n, identity.data(), &ld, &info);
    }
  });
  for (int i = 0; i < 5; ++i) {
    for (const int before = calls; calls == before;) std::this_thread::yield();
    const pid_t child = fork();
    if (child == 0) _exit(0);
    CHECK(waitpid(child, nullptr, 0) == child);
  }
}

TEST_CASE("several threads may call at once") {
  const Arguments expected = solved(By::real);
  std::atomic<int> right{0};
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 5; ++i) right += solved(By::furl).is_like(expected) ? 1 : 0;
    });
  }
  threads.clear();
  CHECK(right == 20);
}

TEST_CASE("both sides of a fork may go on, even one that was made during a call") {
  const Arguments expected = solved(By::real);
  CHECK(solved(By::furl).is_like(expected));
  const std::jthread busy([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      solved(By::furl);
      std::this_thread::yield();
    }
  });
  for (int i = 0; i < 3; ++i) {
    const pid_t child = fork();
    if (child == 0) _exit(solved(By::furl).is_like(expected) ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
  }
}

// It is destroyed after the library has ended its context, since it was made before that.
const struct ForksAtExit {
  ~ForksAtExit() {
    const pid_t child = fork();
    if (child == 0) _exit(0);
    if (waitpid(child, nullptr, 0) != child) _exit(1);
  }
} forks_at_exit;

}  // namespace
}  // namespace drop_in_test
