// Nodes for a vector field whose unknowns are numbered field by field, or whose nodes have lost
// some of theirs to boundary conditions. A node's unknowns have the same pattern in their rows:
// they are a supervariable, as sparse direct solvers say.
#pragma once

#include <optional>

#include "coarsening/problem.hpp"
#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A problem in blocks, and the way between its vectors and those of the scalar one. Nodes with too
/// few unknowns are filled up with empty rows. Every call is collective.
class RecoveredNodes {
 public:
  /// Nothing, unless the rows of the definite scalar problem show nodes.
  static std::optional<RecoveredNodes> find(const Exec& exec, const Problem& scalars);

  /// The same problem, in the blocks of the nodes.
  Problem regroup(const Problem& scalars) const;

  /// Makes room for `precondition`.
  void reserve(int columns);

  /// For the solve phase: z = Q·M·Qᵀ·r, where M is for the blocks.
  void precondition(const LinearMap& M, const double* r, double* z, int columns);

  RecoveredNodes(const Exec& exec, Matrix Q);

 private:
  Array<double> in_blocks(const double* rows, int count) const;

  const Exec& exec_;
  Matrix Q_;  ///< takes each node's slots to the unknowns in them
  Matrix Q_transposed_;
  PackedMatrix scatter_;
  PackedMatrix gather_;
  Array<double> r_;
  Array<double> z_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
