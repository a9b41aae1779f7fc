// The loop of a worker thread: where it looks for work, and how it waits.
#pragma once

namespace furl::core {

class Engine;

/// Returns when the engine stops.
void run_worker_thread(Engine& engine, int index);

bool is_worker_thread_of(const Engine& engine);

}  // namespace furl::core
