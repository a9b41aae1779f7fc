// furl-la: runs, checks and times a routine of the dense library.
#include <cstdio>
#include <exception>
#include <optional>
#include <string_view>

#include <furl/context.hpp>
#include <furl/error.hpp>

#include "core/launcher.hpp"
#include "job.hpp"
#include "options.hpp"
#include "tune/command.hpp"

namespace furl::la::tool {
namespace {

constexpr int success = 0;
constexpr int failure = 1;
constexpr int bad_usage = 2;

int complain(bool speaks, const std::exception& error, int status) {
  const char* const hint = status == bad_usage ? " (see furl-la --help)" : "";
  if (speaks) std::fprintf(stderr, "furl-la: %s%s\n", error.what(), hint);
  return status;
}

// mpirun kills the other ranks when one exits with a failure, so none may before rank 0 has spoken.
void wait_for_first_rank() noexcept {
  try {
    Context({.threads = 1, .gpus = 0}).barrier();
  } catch (const Error&) {
    // The environment is wrong as well. One complaint is enough.
  }
}

// Whether settings that a context has refused are good but for their GPUs, whose absence is no
// fault of the command line.
bool only_lacks_gpus(Settings settings) noexcept {
  if (settings.gpus.value_or(0) == 0) return false;
  settings.gpus = 0;
  try {
    const Context context(settings);
    return true;
  } catch (const Error&) {
    return false;
  }
}

int run_job(std::optional<Context>& context, const Options& options) {
  const bool speaks = context->rank() == 0;
  try {
    if (options.tunes) {
      check_can_tune(*context, options);
      context.reset();
      tune(options);
    } else {
      Job(*context, options).run();
    }
    return success;
  } catch (const UsageError& error) {
    return complain(speaks, error, bad_usage);
  } catch (const Error& error) {
    return complain(speaks, error, failure);
  } catch (const std::exception& error) {
    // Unlike the others, this one was not thrown on every rank.
    return complain(true, error, failure);
  }
}

int run(int argc, const char* const* argv) {
  Options options;
  std::optional<Context> context;
  try {
    options = parse_options(argc, argv);
    if (options.help) {
      if (core::is_first_process()) std::fputs(help_text().c_str(), stdout);
      return success;
    }
    // What it refuses is a setting, from a flag or from the environment.
    context.emplace(options.tunes ? options.settings : tuned(options.settings));
  } catch (const std::runtime_error& error) {
    const int status = only_lacks_gpus(options.settings) ? failure : bad_usage;
    complain(core::is_first_process(), error, status);
    wait_for_first_rank();
    return status;
  }
  return run_job(context, options);
}

}  // namespace
}  // namespace furl::la::tool

int main(int argc, char** argv) { return furl::la::tool::run(argc, argv); }
