// What it costs one rank to find and run its part of a factorisation's graph, in each form.
#include <algorithm>
#include <set>
#include <stdexcept>

#include "cholesky_shape.jdf.hpp"
#include "core/formulas.hpp"
#include "core/launcher.hpp"
#include "core/worker.hpp"
#include "inserted_factorisations.hpp"
#include "pretended_network.hpp"
#include "probes.hpp"
#include "qr_shape.jdf.hpp"

namespace furl::bench {
namespace {

/// What other ranks send to this one in a compiled graph, by step, which is a task's last
/// parameter.
class RemoteInputs {
 public:
  void find(const detail::Graph& graph, int rank) {
    for (int type = 0; type < std::ssize(graph.info->classes); ++type) {
      core::for_each_task(graph, type, [&](int owner, std::span<const Index> key) {
        if (owner != rank) return;
        core::for_each_input(graph, {type, key},
                             [&](const core::Edge& edge, std::span<const Index> from) {
                               add_if_remote(graph, rank, {edge.peer_class, from}, edge.peer_flow);
                             });
      });
    }
  }

  bool deliver_step(core::Pool& pool, core::Worker& guest) {
    if (next_ == steps_.size()) return false;
    for (const auto& [task, flow] : steps_[next_++]) {
      guest.receive(pool, task.task_class, task.key.data(), flow, PretendedNetwork::any_tile());
    }
    return true;
  }

 private:
  void add_if_remote(const detail::Graph& graph, int rank, core::TaskView sender, int flow) {
    core::ask(graph, sender, core::Question::exists,
              {.task = [&](int owner, std::span<const Index> key) {
                if (owner == rank) return;
                steps_.resize(std::max<std::size_t>(steps_.size(), key.back() + 1));
                steps_[key.back()].insert({{sender.task_class, {key.begin(), key.end()}}, flow});
              }});
  }

  std::vector<std::set<std::pair<core::TaskId, int>>> steps_;
  std::size_t next_ = 0;
};

Figures run(Context& context, const Discovery& trial, RemoteInputs& inputs) {
  const MatrixSpec spec{
      .rows = trial.tiles, .columns = trial.tiles, .tile_rows = 1, .grid{trial.side, trial.side}};
  TiledMatrix<double> a(context, spec);
  TiledMatrix<double> t(context, spec);
  const auto compiled = [&](const auto& graph) {
    if (trial.side > 1) inputs.find(furl_instantiate(graph), context.rank());
    return seconds_of([&] { context.run(graph); });
  };
  const bool is_qr = trial.routine == "geqrf";
  const Insertion how{trial.side, trial.form.starts_with("trimmed"),
                      trial.form.ends_with("broadcast")};
  const double seconds =
      trial.form != "compiled"
          ? seconds_of([&] { is_qr ? insert_qr(a, t, how) : insert_cholesky(a, how); })
      : is_qr ? compiled(qr_shape_graph(a, t, 0))
              : compiled(cholesky_shape_graph(a, 0));
  return {{"seconds", seconds}, {"tasks", static_cast<double>(context.statistics().tasks)}};
}

}  // namespace

Figures discovery(const Discovery& trial) {
  RemoteInputs inputs;
  if (core::was_launched()) {
    Context context({.threads = 1, .gpus = 0});
    Figures figures = run(context, trial, inputs);
    context.all_reduce(std::span(&figures["tasks"], 1), Reduction::sum);
    return context.rank() == 0 ? figures : Figures{};
  }
  // On the diagonal, a rank has tasks of every class.
  const int ranks = trial.side * trial.side;
  const bool is_outside = trial.form == "outside";
  Context context = context_on(std::make_unique<PretendedNetwork>(
      is_outside ? ranks : trial.side / 2 * (trial.side + 1), ranks + (is_outside ? 1 : 0),
      [&](core::Pool& pool, core::Worker& guest) { return inputs.deliver_step(pool, guest); }));
  return run(context, trial, inputs);
}

}  // namespace furl::bench
