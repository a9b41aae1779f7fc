// From the results of a contest to the rows of the report.
#pragma once

#include <span>

#include "report.hpp"

namespace furl::bench {

enum class Unit { ns_per_task, ns_per_hop, gflops };

/// The times are compared with the first result's.
Group compare(const std::string& work, Unit unit, std::span<const Result> results);

/// The least time ratio of the rows after the first, which is Furl's, if there are any.
void add_best_peer(Group& group);

}  // namespace furl::bench
