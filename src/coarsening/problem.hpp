// A matrix, and what is known about it. Every method is built for one.
#pragma once

#include <memory>
#include <optional>

#include "coarsening/constraints.hpp"
#include "coarsening/de_rham.hpp"
#include "coarsening/near_nullspace.hpp"
#include "coarsening/schur_approximation.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A caller's own transfers to the next level, and those from there on.
struct GivenTransfers {
  Matrix P;
  Matrix R;
  std::shared_ptr<const GivenTransfers> next;
};

/// The coarse space that the elements themselves offer. See embedded_space.hpp.
struct EmbeddedSpace {
  Matrix P;
  Modes coarse_modes;
};

struct SplitSystem;

struct Problem {
  Matrix A;
  Array<double> reference;    ///< see reference_diagonal.hpp
  int sign = 1;               ///< of the diagonal, where the matrix is definite
  bool is_symmetric = false;  ///< to rounding
  /// Whether its solution is the caller's, and not only a part of a preconditioner.
  bool is_outermost = false;
  Modes modes;
  Array<Index> fixed_rows;  ///< of a finest level, in scalars; each is alone in its row and column
  std::optional<Fields> fields;  ///< of a saddle point, which is then in scalars
  std::shared_ptr<const GivenTransfers> given_transfers;
  std::shared_ptr<const EmbeddedSpace> embedded_space;
  std::shared_ptr<const DeRham> de_rham;  ///< of edge or face elements
  std::shared_ptr<const GivenFields> given_fields;
  /// Left here by preparation, for the first field split to take. See split_system.hpp.
  mutable std::shared_ptr<SplitSystem> split;
  /// A scalar matrix may stand for this many copies of itself, whose unknowns are interleaved.
  int copies = 1;
  /// If there are any, these values on A's pattern decide the aggregates in the place of A's.
  Array<double> couplings;

  /// A problem of which nothing is known yet.
  static Problem of(const Exec& exec, Matrix A);

  Problem borrow() const;

  /// Collective: made by the first call, for a saddle point's smoother and coarsener to share.
  const SchurApproximation& schur_approximation(const Exec& exec) const;

 private:
  mutable std::optional<SchurApproximation> schur_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
