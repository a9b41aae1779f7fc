// The code generated for CUDA and RECURSIVE bodies. It needs no GPU, and passes on any ranks.
#include <array>
#include <vector>

#include <catch2/catch.hpp>
#include <furl/detail/task.hpp>

#include "delegate.jdf.hpp"
#include "offload.jdf.hpp"

namespace furl::detail {
namespace {

// A task of offload.jdf's class `add`, laid out as the runtime does.
struct AddTask {
  enum Slot { x, none, sum };

  Task header{};
  Index k;
  std::array<Handle, 3> slots{};
};

struct Offload {
  Context context{{.gpus = 0}};
  Vector<int> from{context, 6};
  Vector<int> to{context, 6};
  offload_graph graph{from, to, nullptr};
};

struct Matrices {
  Matrices() {
    from.fill([](Index row, Index column) { return static_cast<int>(100 * row + column); });
  }

  Context context{{.gpus = 0, .inner_tile = 2, .splitting = Splitting::always}};
  MatrixSpec spec{.rows = 24, .columns = 16, .tile_rows = 8};
  TiledMatrix<int> from{context, spec};
  TiledMatrix<int> to{context, spec};
};

}  // namespace

TEST_CASE_METHOD(Offload, "every class of a graph with a CUDA body has steps") {
  const Graph compiled = furl_instantiate(graph);
  for (const ClassInfo& each : compiled.info->classes) {
    CHECK(each.run == nullptr);
    REQUIRE(each.steps != nullptr);
    CHECK(each.steps->recursive_body == nullptr);
  }
  const Steps& make = *compiled.info->classes[0].steps;
  CHECK(make.cuda_body == nullptr);
  CHECK(make.stores == nullptr);
  CHECK(make.device == nullptr);
}

TEST_CASE_METHOD(Matrices, "a RECURSIVE body gives steps to its own class alone") {
  const Graph compiled = furl_instantiate(delegate_graph(from, to));
  CHECK(compiled.info->classes[0].run == nullptr);
  CHECK(compiled.info->classes[0].steps != nullptr);
  CHECK(compiled.info->classes[1].run != nullptr);
  CHECK(compiled.info->classes[1].steps == nullptr);
}

TEST_CASE_METHOD(Offload, "the tables say which flows write") {
  std::vector<std::string> writers;
  for (const ClassInfo& each : furl_instantiate(graph).info->classes) {
    for (const FlowInfo& flow : each.flows) {
      if (flow.writes) writers.push_back(std::string(each.name) + "." + flow.name);
    }
  }
  CHECK(writers == std::vector<std::string>{"make.X", "add.Sum"});
}

TEST_CASE_METHOD(Offload, "a task knows its device, and whether it stores a flow") {
  const Graph compiled = furl_instantiate(graph);
  const Steps& add = *compiled.info->classes[1].steps;
  const AddTask inner{.k = 4};
  const AddTask last{.k = 5};
  CHECK(add.device(compiled.object.get(), inner.header) == 50);
  CHECK(add.stores(compiled.object.get(), inner.header, AddTask::sum));
  CHECK_FALSE(add.stores(compiled.object.get(), inner.header, AddTask::x));
  CHECK_FALSE(add.stores(compiled.object.get(), last.header, AddTask::sum));
}

#ifdef FURL_NO_CUDA

TEST_CASE_METHOD(Offload, "without CUDA a CUDA body is left out") {
  CHECK(furl_instantiate(graph).info->classes[1].steps->cuda_body == nullptr);
}

#else

TEST_CASE_METHOD(Offload, "a CUDA body sees its locals, its stream and the device's copies") {
  struct ThirdGpu final : CudaStream {
    [[nodiscard]] CUstream_st* handle() const override { return nullptr; }
    [[nodiscard]] cublasContext* cublas() const override { return nullptr; }
    [[nodiscard]] cusolverDnContext* cusolver() const override { return nullptr; }
    [[nodiscard]] int gpu() const override { return 2; }
    void* workspace(std::size_t /*size_bytes*/) override { return nullptr; }
    int* info(std::function<void(int)> /*report*/) override { return nullptr; }
  } stream;
  std::array<int, 2> device{};
  const std::array<Copy, 3> copies{{{device.data(), 7}, {}, {&device[1], 1}}};
  int calls = 0;
  graph.stream = [&](Index next, int gpu, Tile<const int> x, Tile<int> sum) {
    ++calls;
    CHECK(next == 4);
    CHECK(gpu == 2);
    CHECK(x.data == device.data());
    CHECK(std::array{x.rows, x.columns, x.ld} == std::array<Index, 3>{2, 3, 7});
    CHECK(sum.data == &device[1]);
  };
  const Graph compiled = furl_instantiate(graph);
  AddTask task{.k = 3, .slots{allocate({2, 3, sizeof(int)}), {}, allocate({1, 1, sizeof(int)})}};
  compiled.info->classes[1].steps->cuda_body(compiled.object.get(), task.header, stream,
                                             copies.data());
  CHECK(calls == 1);
}

#endif

TEST_CASE_METHOD(Offload, "without a GPU the steps run the CPU bodies and their write-backs") {
  from.fill([](Index i) { return static_cast<int>(i); });
  context.run(graph);
  CHECK(to.gather() == std::vector{0, 100, 101, 102, 103, 104});
}

TEST_CASE_METHOD(Matrices, "a RECURSIVE body runs the template that it is in") {
  context.run(halves_graph<int>(from, to, 0b111));
  std::vector<int> expected = from.gather();
  for (int& entry : expected) entry += 2 * 3;
  CHECK(to.gather() == expected);
}

TEST_CASE_METHOD(Matrices, "a RECURSIVE body runs another file's graph on new data") {
  context.run(delegate_graph(from, to));
  std::vector<int> expected = from.gather();
  for (int& entry : expected) entry *= 2;
  CHECK(to.gather() == expected);
}

}  // namespace furl::detail
