// Usage: victim FAULT [NUMBER]
// Runs a small graph. The last rank, or the program's surroundings, then have that fault.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <new>
#include <stdexcept>
#include <string>

#include "each.jdf.hpp"
#include "victim.jdf.hpp"

namespace {

using furl::Index;

std::atomic<long> allocations{0};
std::atomic<long> failing_allocation{-1};

// Stays in a task until the script lets it go, and says who it is.
void linger() {
  std::ofstream("lingering.part") << getpid() << '\n';
  std::filesystem::rename("lingering.part", "lingering");
  while (!std::filesystem::exists("go-on")) usleep(10'000);
}

// A child is stopped, and then a handler of the program's passes a signal on to Furl's.
void outlive_signals() {
  const pid_t child = fork();
  if (child == 0) std::_Exit(std::raise(SIGTERM));
  int status = 0;
  waitpid(child, &status, 0);
  if (!WIFSIGNALED(status)) throw std::runtime_error("the child survived");
  static const sighandler_t before = std::signal(SIGTERM, [](int signal) { before(signal); });
  std::raise(SIGTERM);
}

void run(const std::string& fault, Index number) {
  furl::Context context({.threads = 2, .gpus = fault == "gpu" ? 1 : 0});
  const auto has = [&](const char* name) {
    return fault == name && context.rank() == context.ranks() - 1;
  };
  furl::Vector<long> values(context, context.ranks() + (has("sizes") ? 1 : 0));
  if (has("graphs")) return context.run(each_graph(values, 1, [](Index) {}));
  if (has("main")) throw std::runtime_error("main gives up");
  if (has("late")) linger();
  const Index steps = (fault == "steps" ? number : 30) + (has("globals") ? 1 : 0);
  context.run(victim_graph(values, steps, fault == "huge" ? Index{1} << 44 : 1, [&](Index k) {
    if (k >= 10 && has("throw")) throw std::runtime_error("a body gives up");
    if (k >= 10 && has("linger")) linger();
  }));
  while (fault == "endless") context.run(victim_graph(values, steps, 1, [](Index) {}));
  if (has("handler")) outlive_signals();
  if (context.rank() == 0) std::printf("the sum is %ld\n", *values.tile(0));
  if (has("last")) linger();
}

}  // namespace

void* operator new(std::size_t size_bytes) {
  void* const memory = ++allocations == failing_allocation ? nullptr : std::malloc(size_bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size_bytes*/) noexcept { std::free(memory); }

// It catches what is thrown, so that the stack is unwound through Furl's destructors.
int main(int argc, char** argv) try {
  const std::string fault = argc > 1 ? argv[1] : "";
  const long number = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 0;
  const char* const rank = std::getenv("OMPI_COMM_WORLD_RANK");
  const bool is_second = rank == nullptr || std::string(rank) == "1";
  if (fault == "new" && is_second) failing_allocation = allocations + number;
  if (fault == "second" || fault == "fewer" || fault == "between") {
    run("none", number);
    if (is_second && fault == "fewer") return 0;
    if (is_second && fault == "between") throw std::runtime_error("main gives up");
    if (is_second) linger();
  }
  run(fault, number);
  if (fault == "none" && is_second) std::printf("%ld allocations\n", allocations.load());
} catch (const std::exception& error) {
  std::fprintf(stderr, "victim: %s\n", error.what());
  return 1;
}
