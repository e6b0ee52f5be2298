// The vectors that the coarse levels must be able to represent.
#pragma once

#include "coarsening/aggregates.hpp"
#include "exec/error.hpp"
#include "sparse/input.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// For each node a row-major block, with a row for each unknown and `count` columns.
struct Modes {
  int count = 0;
  Array<double> values;

  /// Without any, one constant vector for each unknown of a node stands in for them.
  bool are_given() const { return count > 0; }
  Modes borrow() const { return {count, values.borrow()}; }
};

/// Collective: the caller's columns, checked, with their rows one after another.
Array<double> by_rows(const Exec& exec, const Communicator& comm, const ColumnsInput& input,
                      Size rows, GlobalIndex first_row, int most_columns, ErrorObject object);

/// Collective: the caller's vectors, checked. One constant vector of scalars becomes the identity.
Modes import_modes(const Exec& exec, const Matrix& A, const ColumnsInput& vectors);

/// For each node its coordinates, or other numbers that are linear in them.
struct Points {
  int dimension = 0;
  Array<double> values;
};

/// Collective: the caller's coordinates, checked.
Points import_points(const Exec& exec, const Matrix& A, const ColumnsInput& coordinates);

/// Collective: translations and rotations, for nodes that hold a displacement for each coordinate,
/// or three displacements and three rotations. For other nodes, the identity.
Modes rigid_body_modes(const Exec& exec, const Matrix& A, const Points& points);

/// A copy of the first `count` of them.
Modes first_modes(const Exec& exec, const Modes& modes, int count);

struct Tentative {
  Matrix T;
  Modes coarse_modes;
};

/// Collective: T, with one block a row, such that T·coarse_modes = modes. Given modes are made
/// orthonormal within each aggregate, where one that depends on the earlier ones gets a zero
/// column.
Tentative fit_near_nullspace(const Exec& exec, const Matrix& A, const Aggregates& aggregates,
                             const Modes& modes);

}  // namespace plinthos::PLINTHOS_BACKEND
