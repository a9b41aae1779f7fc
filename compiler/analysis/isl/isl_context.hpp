// An isl context that cannot run for long.
#pragma once

#include <isl/cpp.h>

#include <string>
#include <thread>

namespace furl::compiler {

/// While one exists, no context that is made outlasts it. That bounds the time for a whole file.
class IslDeadline {
 public:
  explicit IslDeadline(double seconds);
  IslDeadline(const IslDeadline&) = delete;
  IslDeadline& operator=(const IslDeadline&) = delete;
  ~IslDeadline();
};

/// Owns an isl context, so it must outlive every isl object. Work beyond a budget throws.
class IslContext {
 public:
  /// `seconds` of processor time are for its whole life. Usual loops take a hundredth of these.
  explicit IslContext(double seconds = 0.5);
  IslContext(const IslContext&) = delete;
  IslContext& operator=(const IslContext&) = delete;
  ~IslContext();

  /// Starts a new task, which may take this many of isl's operations.
  void allow(unsigned long operations) const;

  [[nodiscard]] isl::ctx get() const { return context_; }
  [[nodiscard]] isl::set universe() const;
  [[nodiscard]] isl::pw_aff constant(long value) const;
  [[nodiscard]] isl::pw_aff parameter(const std::string& name) const;

 private:
  isl_ctx* context_;
  std::jthread watchdog_;
};

}  // namespace furl::compiler
