// Growth is judged after a warm-up, in which caches and the allocator's pools fill.
#include <filesystem>

#include "each.jdf.hpp"
#include "support.hpp"

namespace {

// 10 bytes for each taskpool would exceed it, and so would 1 KiB for each context.
constexpr Index allowed_growth_bytes = 900'000;

Index entries_of(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

TEST_CASE("100,000 short taskpools run in flat memory", "[.][soak]") {
  Context context;
  furl::Vector<long> values(context, 4);
  std::atomic<Index> tasks{0};
  const auto run = [&](int pools) {
    for (int i = 0; i < pools; ++i) context.run(each_graph(values, 4, [&](Index) { ++tasks; }));
  };
  run(20'000);
  const Index warm_bytes = resident_bytes();
  run(100'000);
  CHECK(resident_bytes() - warm_bytes < allowed_growth_bytes);
  CHECK(sum_over_ranks(context, tasks) == Index{4} * 120'000);
}

TEST_CASE("1,000 contexts leave no memory, thread or descriptor behind", "[.][soak]") {
  const auto run = [&](int contexts) {
    for (int i = 0; i < contexts; ++i) {
      Context context;
      furl::Vector<long> values(context, 4);
      context.run(each_graph(values, 4, ignore));
    }
  };
  run(200);
  const Index warm_bytes = resident_bytes();
  const Index threads = entries_of("/proc/self/task");
  const Index descriptors = entries_of("/proc/self/fd");
  run(1000);
  CHECK(resident_bytes() - warm_bytes < allowed_growth_bytes);
  // A thread that has been joined may stay in the list for a moment.
  CHECK(eventually([&] { return entries_of("/proc/self/task") <= threads; }));
  CHECK(entries_of("/proc/self/fd") == descriptors);
}

}  // namespace
