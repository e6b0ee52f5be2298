// A Mat, as a session's source.
#pragma once

#include "petsc/calls.hpp"
#include "session/session.hpp"

namespace plinthos::petsc {

/// What changes whenever the matrix does, or a block of it.
std::vector<PetscInt64> revision_of(Mat matrix);

/// Whether its revision is sure to change with its entries. A view of another matrix's is not.
bool holds_its_entries(Mat matrix);

/// Collective: gives the session the matrix as it is now. A sequential AIJ matrix lends its arrays,
/// a parallel one has its two parts merged, and any other is converted to AIJ first.
class MatrixLoader {
 public:
  void load(Session& session, Mat matrix, const StorageOptions& storage);

 private:
  /// Tells one pattern from another; empty while the session has no matrix.
  std::vector<PetscInt64> pattern_;
  Owned<Mat> merged_;  ///< of a parallel matrix with that pattern
};

}  // namespace plinthos::petsc
