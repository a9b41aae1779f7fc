// Tasks that a sequential program inserts as it goes. Their edges follow from the tiles they use.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <furl/context.hpp>
#include <furl/detail/insertion.hpp>
#include <furl/error.hpp>
#include <furl/tile_ref.hpp>

namespace furl {

namespace insert {
class Sequence;
struct Hold;
struct Node;
struct Partition;
}  // namespace insert

/// The body gets a Tile<const T>.
template <typename T>
detail::Use<const T, detail::Mode::read> read(const TileRef<T>& tile) {
  return {tile.name};
}

/// The body gets a Tile<T> whose entries are unspecified, and must set them all.
template <typename T>
  requires(!std::is_const_v<T>)
detail::Use<T, detail::Mode::write> write(const TileRef<T>& tile) {
  return {tile.name};
}

template <typename T>
  requires(!std::is_const_v<T>)
detail::Use<T, detail::Mode::read_write> read_write(const TileRef<T>& tile) {
  return {tile.name};
}

/// The body accumulates into a private tile that began as all `identity`, and may have had other
/// tasks' contributions. Such tasks run in any order. The tile's next other use sees their results
/// folded into it, entry by entry, with `operation`, which is commutative and associative.
template <typename T, typename Operation>
  requires(!std::is_const_v<T>)
detail::Contribution<T, Operation, detail::Mode::reduce> reduce(const TileRef<T>& tile,
                                                                std::type_identity_t<T> identity,
                                                                Operation /*operation*/) {
  return {tile.name, identity};
}

/// The same with a private tile for each task. They are folded in the order of insertion, so the
/// result has the same bits in every run.
template <typename T, typename Operation>
  requires(!std::is_const_v<T>)
detail::Contribution<T, Operation, detail::Mode::reduce_in_order> reduce_in_order(
    const TileRef<T>& tile, std::type_identity_t<T> identity, Operation /*operation*/) {
  return {tile.name, identity};
}

/// Two bodies that compute the same. `cuda` takes a CudaStream& before its tiles, and follows the
/// rules of a CUDA body in a .jdf. Either may be nullptr.
template <typename Cpu, typename Cuda>
struct Variants {
  Cpu cpu;
  Cuda cuda;
};
template <typename Cpu, typename Cuda>
Variants(Cpu, Cuda) -> Variants<Cpu, Cuda>;

struct TaskOptions {
  /// Of the kind of task: for errors, traces and performance models.
  std::string_view name = "task";
  Index priority = 0;
  /// By default the owner of the first tile that it writes, or else reads, or else reduces; or 0.
  std::optional<int> rank{};
  /// Modulo the number that its rank has. A negative one leaves the choice to Furl.
  int gpu = -1;
};

/// A tile that the program itself is using, until this goes. It must not outlive its Inserter.
template <typename T>
class [[nodiscard]] Acquired {
 public:
  /// False on a rank that does not have the tile.
  explicit operator bool() const { return hold_ != nullptr; }
  const Tile<T>& operator*() const {
    if (hold_ == nullptr) throw Error("this rank has not acquired the tile");
    return tile_;
  }
  const Tile<T>* operator->() const { return &**this; }

  /// Lets later tasks have it.
  void release() { hold_.reset(); }

 private:
  friend class Inserter;

  std::unique_ptr<insert::Hold, void (*)(insert::Hold*)> hold_{nullptr, nullptr};
  Tile<T> tile_;
};

/// The blocks of a partitioned tile, `mt` by `nt` of them. All belong to the tile's rank, and last
/// until join() or the Inserter's end.
template <typename T>
class [[nodiscard]] Parts {
 public:
  Index mt = 0;
  Index nt = 0;

  [[nodiscard]] TileRef<T> operator()(Index i, Index j = 0) const;

 private:
  friend class Inserter;

  std::shared_ptr<insert::Partition> partition_;
};

/// A send or a receive of <furl/mpi.hpp> that has been started. If it is ignored, the message is
/// detached: it has ended by the time that its Inserter has.
class Request {
 public:
  /// One that has ended.
  Request() = default;

  void wait() const;
  [[nodiscard]] bool is_done() const;

 private:
  friend class Inserter;

  std::weak_ptr<insert::Sequence> sequence_;
  insert::Node* node_ = nullptr;
  Index serial_ = 0;
};

/// Runs tasks so that the result is that of calling them in turn. Every rank makes the same calls,
/// from one thread at a time, but may skip some that do not concern it. A failure on any rank makes
/// all throw, from one of their later calls. Collections must outlive the inserter.
class Inserter {
 public:
  /// When `window` tasks and transfers are unfinished, a call waits until half of them are left.
  /// A context has one inserter at a time, and each of its actions another. Collective.
  explicit Inserter(Context& context, Index window = 8000);
  Inserter(const Inserter&) = delete;
  Inserter& operator=(const Inserter&) = delete;
  /// As a Taskpool's.
  ~Inserter();

  /// `body` is a function or a Variants, and is kept until it has run. It gets a tile for each use.
  template <typename Body, detail::TaskArgument... Uses>
  void insert(const TaskOptions& options, Body body, const Uses&... uses) {
    add(options, variants_of(std::move(body)), uses...);
  }

  template <typename Body, detail::TaskArgument... Uses>
  void insert(std::string_view name, Body body, const Uses&... uses) {
    add(TaskOptions{.name = name}, variants_of(std::move(body)), uses...);
  }

  /// Takes the tile's value to those ranks, for their later tasks. Its owner may then skip those.
  /// The shape is by default that of the context's settings.
  template <typename T>
  void broadcast(const TileRef<T>& tile, std::span<const int> ranks,
                 std::optional<Broadcast> shape = {}) {
    broadcast(tile.name, ranks, shape);
  }

  /// The same to all ranks.
  template <typename T>
  void broadcast(const TileRef<T>& tile, std::optional<Broadcast> shape = {}) {
    broadcast(tile.name, std::nullopt, shape);
  }

  /// Frees the other ranks' copies of the tile, once the tasks so far are done with them. Like any
  /// other use, it ends a reduction into the tile.
  template <typename T>
  void forget(const TileRef<T>& tile) {
    forget(tile.name);
  }

  /// Waits for the tasks so far that a task with this use would wait for, and gives the tile on the
  /// host. Only its owner gets it, and for read() also a rank that has a copy.
  template <typename T, detail::Mode M>
  Acquired<T> acquire(const detail::Use<T, M>& use) {
    Acquired<T> acquired;
    const detail::Datum* datum = nullptr;
    acquired.hold_ = {acquire(use.argument(), datum), release};
    acquired.tile_ = detail::view<T>(datum);
    return acquired;
  }

  /// Cuts the tile into `rows` x `columns` blocks of nearly equal size, without copying. Until
  /// join(), tasks use those and not the tile.
  template <typename T>
    requires(!std::is_const_v<T>)
  Parts<T> partition(const TileRef<T>& tile, Index rows, Index columns = 1) {
    Parts<T> parts;
    parts.partition_ = partition(tile.name, rows, columns);
    parts.mt = rows;
    parts.nt = columns;
    return parts;
  }

  template <typename T>
  void join(const Parts<T>& parts) {
    join(parts.partition_);
  }

  /// Returns once every rank has run its tasks, and the collections hold the results. It releases
  /// what is still acquired. Nothing can be inserted afterwards. Collective.
  void wait();

  // For Furl's own use.
  Request start_message(const detail::Argument& tile, const detail::Envelope& envelope);
  static detail::TileName name_of_part(const insert::Partition* partition, Index i, Index j);

 private:
  template <typename F>
  static Variants<F, std::nullptr_t> variants_of(F cpu) {
    return {std::move(cpu), nullptr};
  }

  template <typename Cpu, typename Cuda>
  static Variants<Cpu, Cuda> variants_of(Variants<Cpu, Cuda> both) {
    return both;
  }

  template <typename Body, typename... Uses>
  void add(const TaskOptions& options, Body body, const Uses&... uses) {
    const std::array<detail::Argument, sizeof...(Uses)> arguments{uses.argument()...};
    add_task(options, detail::Calls<Body, std::index_sequence_for<Uses...>, Uses...>::body_type,
             &body, arguments);
  }

  void add_task(const TaskOptions& options, const detail::BodyType& body_type, void* body,
                std::span<const detail::Argument> arguments);
  void broadcast(const detail::TileName& tile, std::optional<std::span<const int>> ranks,
                 std::optional<Broadcast> shape);
  void forget(const detail::TileName& tile);
  insert::Hold* acquire(const detail::Argument& use, const detail::Datum*& datum);
  static void release(insert::Hold* hold);
  std::shared_ptr<insert::Partition> partition(const detail::TileName& tile, Index rows,
                                               Index columns);
  void join(const std::shared_ptr<insert::Partition>& partition);

  std::shared_ptr<insert::Sequence> sequence_;
};

template <typename T>
TileRef<T> Parts<T>::operator()(Index i, Index j) const {
  return {Inserter::name_of_part(partition_.get(), i, j)};
}

}  // namespace furl
