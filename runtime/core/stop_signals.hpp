// SIGINT and SIGTERM, which would otherwise end a job without a word in its log.
#pragma once

namespace furl::core {

/// Has the job's first process name such a signal, and then die of it as it would have. A signal
/// that the program already handles or ignores is left to the program.
void name_stop_signals();

}  // namespace furl::core
