#include <fmt/core.h>
#include <unistd.h>

#include <furl/context.hpp>
#include <furl/detail/drop_in.hpp>
#include <furl/device_memory.hpp>
#include <furl/error.hpp>

#include "core/engine.hpp"
#include "core/pool.hpp"
#include "core/stop_signals.hpp"

namespace furl {
namespace {

template <typename T>
void reduce(core::Engine& engine, std::span<T> values, Reduction reduction, core::Combine sum) {
  // Each type's operations follow its sum, in the order of Reduction.
  const int combine = static_cast<int>(sum) + static_cast<int>(reduction);
  engine.meet(fmt::format("in all_reduce of {} values with operation {}", values.size(), combine));
  engine.network().all_reduce(std::as_writable_bytes(values), static_cast<core::Combine>(combine));
}

std::unique_ptr<core::Engine> make_engine(const std::optional<Communicator>& communicator,
                                          const Settings& settings) {
  // With a communicator we are a guest in another's program, as the drop-in ScaLAPACK is.
  if (!communicator) core::name_stop_signals();
  const core::StatusSignal until_it_is_made([] {
    fmt::print(stderr, "furl: process {} waits for the other ranks to make a context\n", getpid());
  });
  return std::make_unique<core::Engine>(core::connect(communicator), settings);
}

}  // namespace

Context::Context(const Settings& settings) : Context(make_engine(std::nullopt, settings)) {}

Context::Context(Communicator communicator, const Settings& settings)
    : Context(make_engine(communicator, settings)) {}

Context::Context(std::unique_ptr<core::Engine> engine) : engine_(std::move(engine)) {}

// Actions reach the engine through us, so they must end while we are whole.
Context::~Context() { engine_->wait_for_lanes(); }

int Context::rank() const { return engine_->network().rank(); }
int Context::ranks() const { return engine_->network().ranks(); }
int Context::threads() const { return engine_->threads(); }
int Context::gpus() const { return engine_->gpus(); }
bool Context::is_simulated() const { return engine_->is_simulated(); }
Statistics Context::statistics() const { return engine_->statistics(); }
Progress Context::progress() const { return engine_->progress(); }

std::vector<std::vector<int>> Context::worker_processors() const {
  return engine_->placement().workers;
}

Taskpool Context::start_graph(detail::Graph graph, Index priority) {
  return Taskpool(engine_->start(*this, std::move(graph), priority));
}

void Context::barrier() { engine_->meet("in a barrier"); }

void Context::all_reduce(std::span<Index> values, Reduction reduction) {
  reduce(*engine_, values, reduction, core::Combine::sum_index);
}

void Context::all_reduce(std::span<double> values, Reduction reduction) {
  reduce(*engine_, values, reduction, core::Combine::sum_double);
}

void Context::broadcast(std::span<std::byte> bytes, int root) {
  engine_->meet(fmt::format("in a broadcast of {} bytes from rank {}", bytes.size(), root));
  if (root < 0 || root >= ranks()) {
    throw Error(fmt::format("cannot broadcast from rank {}, of {} ranks", root, ranks()));
  }
  engine_->network().broadcast(bytes, root);
}

void Context::fail_together(const std::function<void()>& action) {
  const std::optional<std::string> error = core::error_of(action);
  engine_->meet("checking for errors");
  engine_->share_error(error);
}

std::unique_ptr<Context> detail::make_lone_context(const Settings& settings) {
  return std::make_unique<Context>(
      std::make_unique<core::Engine>(std::make_unique<core::SingleRank>(), settings));
}

int cuda_device(const Context& context, int gpu) {
  if (context.is_simulated()) throw Error("a simulated GPU is no CUDA device");
  if (gpu < 0 || gpu >= context.gpus()) {
    throw Error(
        fmt::format("rank {} has no GPU {}: it uses {}", context.rank(), gpu, context.gpus()));
  }
  return context.engine().devices()->cuda_device(gpu);
}

}  // namespace furl
