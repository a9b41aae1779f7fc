// Shared by the tests of models, policies, traces and simulations.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "runtime/support.hpp"

inline std::string text_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// An empty folder, which is XDG_CACHE_HOME while it lasts.
class Scratch {
 public:
  Scratch() : path_(std::filesystem::temp_directory_path() / "furl-test-XXXXXX") {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
    if (const char* const before = std::getenv("XDG_CACHE_HOME")) cache_before_ = before;
    setenv("XDG_CACHE_HOME", path_.c_str(), 1);
  }
  Scratch(const Scratch&) = delete;
  ~Scratch() {
    setenv("XDG_CACHE_HOME", cache_before_.c_str(), 1);
    std::filesystem::remove_all(path_);
  }

  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  [[nodiscard]] std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(*this / name, std::ios::binary) << text;
    return *this / name;
  }

  /// What `action` prints on that stream.
  template <typename F>
  std::string printed(std::FILE* stream, F action) const {
    std::fflush(stream);
    const int original = dup(fileno(stream));
    std::FILE* const file = std::fopen((*this / "printed").c_str(), "w");
    dup2(fileno(file), fileno(stream));
    const auto restore = [&] {
      std::fflush(stream);
      dup2(original, fileno(stream));
      close(original);
      std::fclose(file);
    };
    try {
      action();
    } catch (...) {
      restore();
      throw;
    }
    restore();
    return text_of(*this / "printed");
  }

 private:
  std::string path_;
  std::string cache_before_;
};
