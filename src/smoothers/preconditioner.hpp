#pragma once

#include <string>
#include <vector>

#include "sparse/level_summary.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct Description {
  std::string method;
  Storage storage = Storage::fp64;
  std::vector<LevelSummary> levels;
};

/// An approximate inverse of a matrix, on double-precision vectors in the back end's memory.
class Preconditioner {
 public:
  virtual ~Preconditioner() = default;
  /// Collective, for the solve phase: z = M·r. z must not be r.
  virtual void apply(const double* r, double* z) = 0;
  const Description& description() const { return description_; }

 protected:
  Description description_;
};

/// Collective.
inline LevelSummary summarize(const Matrix& A) {
  const GlobalIndex values = A.comm().reduce(Size{A.entries()} * A.area(), Reduction::sum);
  return {A.global_unknowns(), values, A.height, A.partition.ranks_in_use()};
}

}  // namespace plinthos::PLINTHOS_BACKEND
