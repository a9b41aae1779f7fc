// The loop of a worker thread: where it looks for work, and how it waits.
#pragma once

namespace furl::core {

class Engine;

/// Returns when the engine stops.
void run_worker_thread(Engine& engine, int index);

/// For another thread that runs bodies, and so must not wait for the engine either.
void mark_as_thread_of(const Engine& engine);
bool is_worker_thread_of(const Engine& engine);

}  // namespace furl::core
