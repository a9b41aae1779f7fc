// What a parallel body knows as `team`.
#pragma once

namespace furl {

/// The cores that run one task together.
class Team {
 public:
  [[nodiscard]] virtual int size() const = 0;
  /// From 0, in an SPMD body. A fork-join body runs once, as rank 0.
  [[nodiscard]] virtual int rank() const = 0;
  /// Waits for all members of an SPMD body. Throws if one has left the body, or has thrown.
  virtual void barrier() = 0;

 protected:
  ~Team() = default;
};

namespace detail {
/// Of the parallel body that the calling thread runs.
Team& this_team();
}  // namespace detail

}  // namespace furl
