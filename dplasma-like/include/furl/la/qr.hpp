// The QR and LQ factorisations, their Q, and least squares. types.hpp has the rules for all
// arguments. `a` has any shape, and square tiles.
#pragma once

#include <memory>
#include <vector>

#include <furl/la/types.hpp>

namespace furl::la {

/// How the tiles of a panel are combined.
enum class Tree {
  automatic,  ///< By the shape, the grid and the number of workers.
  flat,
  binary,
};

struct QrOptions {
  Tree tree = Tree::automatic;
  Index inner_block = 0;  ///< Reflectors that are applied together; 0 leaves it to the library.
};

/// What a tile factorisation leaves beside the vectors in `a`: the T factors, and the tree. It is
/// of use only together with that matrix, and must not outlive its context.
template <Scalar T>
class Reflectors {
 public:
  struct Parts;

  explicit Reflectors(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}
  // There is no move, so that it is never empty.
  Reflectors(const Reflectors&) = default;
  Reflectors& operator=(const Reflectors&) = default;

  /// For the library's own use.
  [[nodiscard]] const Parts& parts() const { return *parts_; }

 private:
  std::shared_ptr<const Parts> parts_;
};

/// A = Q R by tiles. R is left in the upper trapezoid of `a`.
template <Scalar T>
Reflectors<T> geqrf(Context& context, TiledMatrix<T>& a, const QrOptions& options = {});

/// A = L Q by tiles. L is left in the lower trapezoid of `a`.
template <Scalar T>
Reflectors<T> gelqf(Context& context, TiledMatrix<T>& a, const QrOptions& options = {});

/// C = op(Q) C, or C op(Q) on the right, where Q is the square one of geqrf or gelqf.
template <Scalar T>
void unmqr(Context& context, Side side, Op op, const TiledMatrix<T>& a,
           const Reflectors<T>& reflectors, TiledMatrix<T>& c);
template <Scalar T>
void unmlq(Context& context, Side side, Op op, const TiledMatrix<T>& a,
           const Reflectors<T>& reflectors, TiledMatrix<T>& c);

/// Sets `q` to the first columns of geqrf's Q, or the first rows of gelqf's, as many as it has.
template <Scalar T>
void ungqr(Context& context, const TiledMatrix<T>& a, const Reflectors<T>& reflectors,
           TiledMatrix<T>& q);
template <Scalar T>
void unglq(Context& context, const TiledMatrix<T>& a, const Reflectors<T>& reflectors,
           TiledMatrix<T>& q);

/// A = Q R by whole panels, in LAPACK's format: one reflector for each column, with its vector
/// under the diagonal and its factor in `tau`, which gets min(m, n) entries on every rank.
template <Scalar T>
void geqrf(Context& context, TiledMatrix<T>& a, std::vector<T>& tau);

/// As above, for that format.
template <Scalar T>
void unmqr(Context& context, Side side, Op op, const TiledMatrix<T>& a, const std::vector<T>& tau,
           TiledMatrix<T>& c);
template <Scalar T>
void ungqr(Context& context, const TiledMatrix<T>& a, const std::vector<T>& tau, TiledMatrix<T>& q);

/// Solves op(A) X = B for an A of full rank: in the least-squares sense if there are more equations
/// than unknowns, and with the least norm if there are fewer. As in LAPACK, `b` has max(m, n) rows,
/// of which the first hold B and then X, and `a` is left with its factors, or those of a
/// multiple if it is near overflow or underflow. `info` names the first diagonal entry of the
/// triangular factor that is exactly zero, and then there is no X. A matrix of zeros gives X = 0.
template <Scalar T>
[[nodiscard]] FactorStatus gels(Context& context, Op op, TiledMatrix<T>& a, TiledMatrix<T>& b,
                                const QrOptions& options = {});

}  // namespace furl::la
