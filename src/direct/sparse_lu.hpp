// A sparse LU factorisation on the host, by SuperLU.
#pragma once

#include <memory>

#include "direct/lu_analysis.hpp"

namespace plinthos {

class SparseLu {
 public:
  /// Pivots of the scaled matrix below `least_pivot` are raised to it, so that a singular system
  /// which has a solution gets one. Throws an Error if memory runs out.
  SparseLu(LuAnalysis analysis, double least_pivot);
  ~SparseLu();
  SparseLu(const SparseLu&) = delete;
  SparseLu& operator=(const SparseLu&) = delete;

  /// Replaces b by A⁻¹b.
  void solve(double* b) const;

 private:
  struct Factors;
  std::unique_ptr<Factors> factors_;
  std::vector<double> row_scale_;
  std::vector<double> column_scale_;
};

}  // namespace plinthos
