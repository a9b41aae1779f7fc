#include "core/placement.hpp"

#include <hwloc.h>
#include <hwloc/linux.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <map>
#include <memory>
#include <string_view>

#include <furl/error.hpp>

#include "core/limits.hpp"

namespace furl::core {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Bitmap make_bitmap() { return {hwloc_bitmap_alloc(), hwloc_bitmap_free}; }

// Loaded once and never freed: that takes milliseconds, and workers may use it until the very end.
hwloc_topology_t topology() {
  static hwloc_topology* const loaded = [] {
    hwloc_topology_t result = nullptr;
    if (hwloc_topology_init(&result) != 0 || hwloc_topology_load(result) != 0) {
      throw Error("hwloc cannot read this machine's topology");
    }
    return result;
  }();
  return loaded;
}

// For each core of the machine, those of its processors that this thread may use.
std::vector<Processors> allowed_by_core() {
  // hwloc's own idea of what is allowed ignores the mask that mpirun or taskset set.
  const Bitmap mask = make_bitmap();
  if (hwloc_get_cpubind(topology(), mask.get(), HWLOC_CPUBIND_THREAD) != 0) {
    hwloc_bitmap_fill(mask.get());
  }
  const int depth = hwloc_get_type_or_below_depth(topology(), HWLOC_OBJ_CORE);
  std::vector<Processors> cores;
  for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_by_depth(topology(), depth, core));) {
    Processors& processors = cores.emplace_back();
    for (int id = -1; (id = hwloc_bitmap_next(core->cpuset, id)) != -1;) {
      if (hwloc_bitmap_isset(mask.get(), id) != 0) processors.push_back(id);
    }
  }
  return cores;
}

// What the ranks tell each other.
struct Claim {
  static constexpr std::size_t most_cores = 2048;
  std::size_t host = 0;
  std::bitset<most_cores> cores;
};

std::vector<Claim> exchange_claims(Network& network, const std::vector<Processors>& cores) {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  std::vector<Claim> claims(network.ranks());
  Claim& own = claims[network.rank()];
  own.host = std::hash<std::string_view>{}(name.data());
  for (std::size_t core = 0; core < std::min(cores.size(), Claim::most_cores); ++core) {
    own.cores[core] = !cores[core].empty();
  }
  network.all_reduce(std::as_writable_bytes(std::span(claims)), Combine::bit_or);
  return claims;
}

std::vector<int> cores_of(const Claim& claim) {
  std::vector<int> cores;
  for (std::size_t core = 0; core < Claim::most_cores; ++core) {
    if (claim.cores[core]) cores.push_back(static_cast<int>(core));
  }
  return cores;
}

// Workers are pinned only when they fill the share. Fewer would collide with those of another
// program that made the same choice, so they are left to the operating system.
std::vector<Processors> assign(const std::vector<Processors>& share, int threads) {
  if (std::ssize(share) == threads) return share;
  Processors all;
  for (const Processors& core : share) all.insert(all.end(), core.begin(), core.end());
  std::vector<Processors> workers(threads, all);
  return workers;
}

std::vector<int> closeness_of(const std::vector<Processors>& workers) {
  std::vector<int> depths;
  for (std::size_t i = 1; i < workers.size(); ++i) {
    const Bitmap both = make_bitmap();
    for (const Processors* const worker : {&workers[i - 1], &workers[i]}) {
      for (const int id : *worker) hwloc_bitmap_set(both.get(), id);
    }
    const hwloc_obj* const common = hwloc_get_obj_covering_cpuset(topology(), both.get());
    depths.push_back(common != nullptr ? common->depth : 0);
  }
  return depths;
}

}  // namespace

Processors Placement::processors() const {
  Processors all;
  for (const Processors& worker : workers) all.insert(all.end(), worker.begin(), worker.end());
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

Processors processors_near_device(const std::string& pci_address) {
  const std::string path = "/sys/bus/pci/devices/" + pci_address + "/local_cpus";
  const Bitmap near = make_bitmap();
  Processors processors;
  if (hwloc_linux_read_path_as_cpumask(path.c_str(), near.get()) != 0) return processors;
  for (int id = -1; (id = hwloc_bitmap_next(near.get(), id)) != -1;) processors.push_back(id);
  return processors;
}

std::vector<std::vector<int>> divide_cores(const std::vector<std::vector<int>>& allowed) {
  std::map<int, std::vector<std::size_t>> claimants;
  for (std::size_t rank = 0; rank < allowed.size(); ++rank) {
    for (const int core : allowed[rank]) claimants[core].push_back(rank);
  }
  // Cores that few ranks can use go first, so that the others can even things out.
  std::map<std::pair<std::size_t, std::vector<std::size_t>>, std::vector<int>> groups;
  for (const auto& [core, ranks] : claimants) groups[{ranks.size(), ranks}].push_back(core);

  std::vector<std::vector<int>> shares(allowed.size());
  std::vector<std::size_t> due(allowed.size());
  for (const auto& [key, cores] : groups) {
    const std::vector<std::size_t>& ranks = key.second;
    for (std::size_t i = 0; i < cores.size(); ++i) {
      ++due[std::ranges::min(ranks, {}, [&](std::size_t rank) { return due[rank]; })];
    }
    auto core = cores.begin();
    for (const std::size_t rank : ranks) {
      while (shares[rank].size() < due[rank]) shares[rank].push_back(*core++);
    }
  }
  return std::ranges::count(due, 0) == 0 ? shares : allowed;
}

Placement place_workers(Network& network, std::optional<int> threads) {
  const std::vector<Processors> cores = allowed_by_core();
  const std::vector<Claim> claims = exchange_claims(network, cores);
  const Claim& own = claims[network.rank()];

  std::map<std::size_t, int> hosts;
  std::vector<std::vector<int>> neighbours;
  std::size_t own_place = 0;
  std::bitset<Claim::most_cores> in_use;
  for (const Claim& claim : claims) {
    hosts.emplace(claim.host, hosts.size());
    if (claim.host != own.host) continue;
    if (&claim == &own) own_place = neighbours.size();
    neighbours.push_back(cores_of(claim));
    in_use |= claim.cores;
  }

  const std::vector<std::vector<int>> shares = divide_cores(neighbours);
  std::vector<Processors> share;
  for (const int core : shares[own_place]) share.push_back(cores[core]);

  const auto ranks_here = static_cast<double>(neighbours.size());
  const bool crowded = in_use.count() < neighbours.size();
  const double affordable =
      std::min(static_cast<double>(share.size()), std::ceil(cpu_quota() / ranks_here));
  const int usual = crowded ? 1 : std::max(static_cast<int>(affordable), 1);
  const std::vector<Processors> workers = assign(share, threads.value_or(usual));
  return {.workers = workers,
          .closeness = closeness_of(workers),
          .cores = static_cast<int>(share.size()),
          .host = hosts.at(own.host),
          .hosts = static_cast<int>(hosts.size())};
}

void bind_this_thread(const Processors& processors) {
  const Bitmap set = make_bitmap();
  for (const int id : processors) hwloc_bitmap_set(set.get(), id);
  hwloc_set_cpubind(topology(), set.get(), HWLOC_CPUBIND_THREAD);
}

}  // namespace furl::core
