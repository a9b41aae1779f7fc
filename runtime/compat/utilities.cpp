// Messages, and the stock functions of a key.
#include <parsec.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

// In one write, so that the lines of several ranks do not mix.
void report(const char* kind, const char* format, va_list arguments) {
  char* text = nullptr;
  if (vasprintf(&text, format, arguments) < 0) return;
  std::fprintf(stderr, "%s: %s%s", kind, text, std::string_view(text).ends_with('\n') ? "" : "\n");
  std::free(text);
}

}  // namespace

void parsec_warning(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report("warning", format, arguments);
  va_end(arguments);
}

// Not exit(): workers may be running, and MPI_Finalize would wait for ranks that wait for us.
void parsec_fatal(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report("error", format, arguments);
  va_end(arguments);
  std::fflush(nullptr);
  std::_Exit(1);
}

int parsec_hash_table_generic_64bits_key_equal(parsec_key_t a, parsec_key_t b, void* /*unused*/) {
  return a == b ? 1 : 0;
}

char* parsec_hash_table_generic_64bits_key_print(char* text, size_t size, parsec_key_t key,
                                                 void* /*unused*/) {
  std::snprintf(text, size, "%" PRIuPTR, key);
  return text;
}

uint64_t parsec_hash_table_generic_64bits_key_hash(parsec_key_t key, void* /*unused*/) {
  return key;
}
