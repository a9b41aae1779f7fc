/* PaRSEC's C interface, on Furl. docs/parsec.md says what there is. The headers under parsec/ have
 * PaRSEC's paths, and whichever of them a program includes, it gets all of this. */
#pragma once

#include <furl_parsec/config.h>

#include <furl_parsec/data.h>
#include <furl_parsec/datatype.h>
#include <furl_parsec/matrix.h>
#include <furl_parsec/object.h>
#include <furl_parsec/runtime.h>
#include <furl_parsec/utilities.h>
