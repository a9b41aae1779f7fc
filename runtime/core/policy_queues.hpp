// The cores' ready tasks under any policy but work stealing.
#pragma once

#include <memory>
#include <string>

#include "core/notifier.hpp"
#include "sched/queues.hpp"

namespace furl::core {

/// Throws an Error that lists the names if there is no such policy.
std::unique_ptr<sched::Queues> make_queues(const std::string& scheduler, int workers,
                                           Notifier& notifier);

}  // namespace furl::core
