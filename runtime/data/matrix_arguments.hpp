// Checks what a program gives to a matrix's constructor. Each throws an Error that names the cause.
#pragma once

#include <span>

#include <furl/context.hpp>
#include <furl/matrix_spec.hpp>

namespace furl::data {

void require_at_least(Index least, Index value, const char* field);

/// With its defaults worked out.
MatrixSpec complete(MatrixSpec spec, int ranks);

/// Which of the rank's GPUs holds the memory. It is any if there is none to hold.
int gpu_holding(const Context& context, std::span<std::byte> bytes, Index entry_bytes);

}  // namespace furl::data
