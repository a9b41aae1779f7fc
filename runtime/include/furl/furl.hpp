// Everything a program needs to run a graph. Names in furl::detail and furl::core serve the
// generated code and may change in any release.
#pragma once

#include <furl/collection.hpp>
#include <furl/context.hpp>
#include <furl/cuda_stream.hpp>
#include <furl/derived.hpp>
#include <furl/error.hpp>
#include <furl/nested.hpp>
#include <furl/new_tile.hpp>
#include <furl/scalar.hpp>
#include <furl/team.hpp>
#include <furl/tiled_matrix.hpp>
#include <furl/vector.hpp>
