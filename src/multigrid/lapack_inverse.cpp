// LAPACK reads a row-major matrix as its transpose, and the inverse of that is the transposed
// inverse.
#include "multigrid/lapack_inverse.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

extern "C" {
void dgetrf_(const int* m, const int* n, double* a, const int* lda, int* pivots, int* info);
void dgetri_(const int* n, double* a, const int* lda, const int* pivots, double* work,
             const int* work_size, int* info);
void dgelsy_(const int* m, const int* n, const int* columns, double* a, const int* lda, double* b,
             const int* ldb, int* pivots, const double* least_share, int* rank, double* work,
             const int* work_size, int* info);
}

namespace plinthos {

std::vector<double> lapack_inverse(std::vector<double> matrix, int n, double least_pivot) {
  constexpr int panel = 64;  // the columns of workspace that let LAPACK work in blocks
  const int work_size = (panel + 4) * (n + 1);
  std::vector<double> work(work_size);
  std::vector<int> pivots(n);
  int info = 0;

  std::vector<double> inverse = matrix;
  dgetrf_(&n, &n, inverse.data(), &n, pivots.data(), &info);
  if (info == 0) dgetri_(&n, inverse.data(), &n, pivots.data(), work.data(), &work_size, &info);
  // A null vector that is spread over all n unknowns gives entries of 1 / (n·pivot).
  const auto is_bounded = [=](double entry) { return std::abs(entry) * least_pivot * n < 1; };
  if (info == 0 && std::all_of(inverse.begin(), inverse.end(), is_bounded)) return inverse;

  std::fill(inverse.begin(), inverse.end(), 0);
  for (std::size_t k = 0; k < inverse.size(); k += n + 1) inverse[k] = 1;
  std::fill(pivots.begin(), pivots.end(), 0);
  int rank = 0;
  dgelsy_(&n, &n, &n, matrix.data(), &n, inverse.data(), &n, pivots.data(), &least_pivot, &rank,
          work.data(), &work_size, &info);
  return inverse;
}

}  // namespace plinthos
