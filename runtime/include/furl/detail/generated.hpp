// All that the code written by furlc needs.
#pragma once

#include <furl/detail/collections.hpp>
#include <furl/detail/flows.hpp>
#include <furl/detail/formula.hpp>
#include <furl/detail/worker.hpp>
#include <furl/furl.hpp>
