#include "core/races.hpp"

#include <bit>
#include <map>

#include "core/call.hpp"
#include "core/report.hpp"
#include "core/settings.hpp"

namespace fake_gpu {
namespace {

// A later access with the same key replaces the earlier: what follows it follows both.
struct Key {
  Region region;
  int stream = -1;
  bool writes = false;

  auto operator<=>(const Key&) const = default;
};

struct Origin {
  Call call;
  const char* operand;
  std::int64_t position;
};

using Entry = std::pair<const Key, Origin>;

struct History {
  // By address within each class of extent. The class bounds how far before a region an access
  // that reaches it can begin, so that one huge operand does not slow every search.
  std::map<int, std::map<Key, Origin>> by_extent_bits;
  std::size_t records_until_sweep = 0;
};

std::string describe(const Entry& entry) {
  const auto& [key, origin] = entry;
  return fmt::format("{} (call {}) on stream {} {} {}, {}", origin.call.name, origin.call.number,
                     key.stream, key.writes ? "writes" : "reads", origin.operand,
                     describe(key.region));
}

const Entry* find_conflict(const Region& region, bool writes, const Clock& clock) {
  const Address end = region.end();
  for (const auto& [bits, accesses] : immortal<History>().by_extent_bits) {
    const Address earliest = region.begin - std::min(region.begin, Address{1} << bits);
    for (auto entry = accesses.lower_bound({.region = {earliest}});
         entry != accesses.end() && entry->first.region.begin < end; ++entry) {
      const auto& [key, origin] = *entry;
      if (!writes && !key.writes) continue;
      if (comes_before(key.stream, origin.position, clock)) continue;
      if (overlap(key.region, region)) return &*entry;
    }
  }
  return nullptr;
}

template <typename Predicate>
std::size_t erase_and_count_rest(Predicate predicate) {
  std::size_t rest = 0;
  for (auto& [bits, accesses] : immortal<History>().by_extent_bits) {
    std::erase_if(accesses, predicate);
    rest += accesses.size();
  }
  return rest;
}

// Sweeping after as many records as the last sweep left costs a constant for each record.
void sweep_now_and_then() {
  auto& countdown = immortal<History>().records_until_sweep;
  if (countdown-- > 0) return;
  countdown = 64 + erase_and_count_rest([](const Entry& entry) {
                return comes_before(entry.first.stream, entry.second.position, {});
              });
}

}  // namespace

void record_access(const Access& access, int stream, const Clock& clock) {
  const Entry entry{{access.region, stream, access.writes},
                    {current_call(), access.operand, clock.at(stream)}};
  if (const Entry* earlier = find_conflict(access.region, access.writes, clock)) {
    violation("race: nothing orders these two accesses\n  {}\n  {}", describe(*earlier),
              describe(entry));
  }
  const auto bits = static_cast<int>(std::bit_width(access.region.extent_bytes()));
  immortal<History>().by_extent_bits[bits].insert_or_assign(entry.first, entry.second);
  sweep_now_and_then();
}

std::optional<std::string> pending_access(const Region& region) {
  const Entry* entry = find_conflict(region, true, {});
  if (entry == nullptr) return std::nullopt;
  return describe(*entry);
}

void forget_accesses(const Region& region) {
  erase_and_count_rest([&](const Entry& entry) { return overlap(entry.first.region, region); });
}

}  // namespace fake_gpu
