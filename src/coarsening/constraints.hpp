// Finding the saddle-point form A = [F G; B C], whose second block row holds the constraints.
#pragma once

#include <optional>

#include "coarsening/given_fields.hpp"
#include "sparse/matrix.hpp"
#include "sparse/matrix_facts.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A fixed unknown is alone in its row, and belongs to neither field. In this order, A is about
/// block lower triangular but for G.
enum class Kind : Index { fixed, free, constraint };

/// What the unknowns of a scalar matrix are.
struct Fields {
  Array<Kind> kinds;  ///< extended
  /// The unknowns of a node. At each place in a node, all that are not fixed are of one kind.
  int node_size = 1;

  Fields borrow() const { return {kinds.borrow(), node_size}; }
};

struct SaddlePoint {
  Matrix A;  ///< in scalars, with its diagonal stored
  Fields fields;
};

/// Collective, for a matrix in scalars that came in nodes of the given size. Nothing, if it shows
/// no constraints. If fields are given, the last is taken for them.
std::optional<Fields> find_fields(const Exec& exec, const Matrix& A, int node_size,
                                  const MatrixFacts& facts, const GivenFields* given);

/// Collective: likewise, for a matrix in blocks.
std::optional<SaddlePoint> find_saddle_point(const Exec& exec, const Matrix& A,
                                             const MatrixFacts& facts, const GivenFields* given);

/// Collective: the fields of the coarse matrix under a restriction R that mixes none.
Fields restrict_fields(const Exec& exec, const Matrix& R, const Fields& fields,
                       const Matrix& coarse);

/// For each unknown, 1 if its being a constraint is as given, and else 0.
Array<double> indicator(const Exec& exec, const Fields& fields, Index rows, bool of_constraints);

}  // namespace plinthos::PLINTHOS_BACKEND
