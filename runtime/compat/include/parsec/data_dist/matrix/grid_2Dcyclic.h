#include <parsec.h>
