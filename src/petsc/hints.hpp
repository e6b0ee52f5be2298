// What a program has told PETSc about its unknowns, in the session's terms.
#pragma once

#include <vector>

#include "petsc/calls.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::petsc {

/// What was given to the PC itself.
struct GivenHints {
  HostColumns coordinates;
  std::vector<Owned<IS>> fields;

  /// From PCSetCoordinates, which lists each point's in turn.
  void set_coordinates(PetscInt dimensions, PetscInt points, const PetscReal* values);
};

/// A system with nothing but hints. The fields are the given ones, or else a nested matrix's. The
/// near-nullspace is that of Pmat, of Amat, or of a nested Pmat's first block.
System collect_hints(const GivenHints& given, Mat Amat, Mat Pmat, int block_size);

}  // namespace plinthos::petsc
