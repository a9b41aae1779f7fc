// What a library needs of the runtime when it serves a program that knows nothing of Furl.
#pragma once

#include <memory>

#include <furl/context.hpp>

namespace furl::detail {

/// One with a single rank, whether or not the program uses MPI.
std::unique_ptr<Context> make_lone_context(const Settings& settings);

/// Whether the caller is a thread of any context.
bool is_furls_thread();

}  // namespace furl::detail
