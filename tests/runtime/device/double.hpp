// For the tests that steer the CUDA test double.
#pragma once

#include <catch2/catch.hpp>

#include "fake-gpu/control.hpp"

/// Puts the double right again when a test ends.
class Double {
 public:
  Double() {
    REQUIRE(control_ != nullptr);
    control_->reset_counters();
  }
  ~Double() {
    control_->repair();
    control_->set_used_bytes(0);
  }
  const fake_gpu::Control* operator->() const { return control_; }

 private:
  const fake_gpu::Control* control_ = fake_gpu::control();
};
