// Small dense matrices, row-major, inside kernels.
#pragma once

#include <type_traits>

#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Gauss–Jordan elimination with complete pivoting, by a Team or Alone. It stops at a pivot of at
/// most `least_pivot`, and then gives a generalised inverse, which solves every consistent system.
/// `a` is destroyed; `pairs` is workspace for 2n integers.
template <class Lanes>
PLINTHOS_INLINE void invert(const Lanes& team, int n, double* a, double* inverse, int* pairs,
                            double least_pivot) {
  int* column_of = pairs;  // the pivot's column in each row so far, and its row in each column
  int* row_of = pairs + n;
  // A warp takes a row at a time.
  const int across = smaller(team.size, warp_size);
  const int first_row = team.lane / across;
  const int first_column = team.lane % across;
  const int down = team.size / across;
  const Stride row_lanes{first_column, across};

  for (int k = team.lane; k < 2 * n; k += team.size) pairs[k] = -1;
  Candidate pivot;
  for (int k = team.lane; k < n * n; k += team.size) pivot = pivot.best_of({fabs(a[k]), k});
  pivot = team.best(pivot);
  while (pivot.value > least_pivot) {
    const int p = pivot.position / n;
    const int q = pivot.position % n;
    const double reciprocal = 1 / a[pivot.position];
    team.sync();
    pivot = {};
    for (int i = first_row; i < n; i += down) {
      if (i == p) continue;
      const double factor = a[i * n + q] * reciprocal;
      const bool is_free = column_of[i] < 0;
      const auto eliminated = [=](int j) {
        return pair_of(a[i * n + j] - factor * a[p * n + j], row_of[j] < 0);
      };
      walk<std::is_same_v<Lanes, Alone> ? 1 : 4>(
          row_lanes, 0, n, eliminated, [&](int j, Pair<double, bool> entry) {
            if (j == q) return;
            a[i * n + j] = entry.first;
            if (is_free && entry.second && fabs(entry.first) > pivot.value)
              pivot = {fabs(entry.first), i * n + j};
          });
    }
    pivot = team.best(pivot);
    for (int k = team.lane; k < n; k += team.size) {
      if (k != q) a[p * n + k] *= -reciprocal;
      a[k * n + q] = k == p ? reciprocal : a[k * n + q] * reciprocal;
    }
    if (team.lane == 0) {
      column_of[p] = q;
      row_of[q] = p;
    }
    team.sync();
  }
  for (int i = first_row; i < n; i += down) {
    for (int j = first_column; j < n; j += across) {
      inverse[i * n + j] = row_of[i] < 0 || column_of[j] < 0 ? 0 : a[row_of[i] * n + column_of[j]];
    }
  }
}

/// As `invert`, after sweeps of Ruiz's scaling towards a largest entry of one in each row and
/// column. A line with nothing above `noise` is left alone. `scales` is workspace for 4n numbers.
template <class Lanes>
PLINTHOS_INLINE void equilibrate_and_invert(const Lanes& team, int n, int sweeps, double noise,
                                            double* a, double* inverse, double* scales,
                                            int* pairs) {
  double* steps = scales + 2 * n;  // in both, the rows' come before the columns'
  for (int k = team.lane; k < 2 * n; k += team.size) scales[k] = 1;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int k = team.lane; k < 2 * n; k += team.size) {
      double most = 0;
      for (int m = 0; m < n; ++m)
        most = larger(most, fabs(k < n ? a[k * n + m] : a[m * n + k - n]));
      scales[k] *= steps[k] = most > noise ? 1 / sqrt(most) : 1;
    }
    team.sync();
    for (int e = team.lane; e < n * n; e += team.size) a[e] *= steps[e / n] * steps[n + e % n];
    team.sync();
  }
  // The pivot of a null vector is a sum of about n rounding errors, which scaling may have raised.
  invert(team, n, a, inverse, pairs, sweeps == 0 ? 1e-14 + 2.5e-15 * n : 1e-13 * n);
  team.sync();
  for (int e = team.lane; e < n * n; e += team.size)
    inverse[e] *= scales[n + e / n] * scales[e % n];
}

/// Overwrites the upper triangle of a symmetric matrix with U, where UᵀU is that matrix, and the
/// rest with zeros. Row k of U is zero if its pivot is at most least_pivot(k): it depends on the
/// earlier ones.
template <class LeastPivot>
PLINTHOS_INLINE void cholesky(int n, double* a, const LeastPivot& least_pivot) {
  for (int k = 0; k < n; ++k) {
    const double least = least_pivot(k);
    double scale = 0;
    for (int j = 0; j < n; ++j) {
      double value = j < k ? 0 : a[k * n + j];
      for (int m = 0; m < k && j >= k; ++m) value -= a[m * n + k] * a[m * n + j];
      if (j == k && value > least) scale = 1 / sqrt(value);
      a[k * n + j] = value * scale;
    }
  }
}

/// x = x·U⁻¹ for a row vector, with zeros where U has zero rows.
PLINTHOS_INLINE void divide_by_upper(int n, const double* u, double* x) {
  for (int j = 0; j < n; ++j) {
    double value = x[j];
    for (int m = 0; m < j; ++m) value -= x[m] * u[m * n + j];
    x[j] = ratio(value, u[j * n + j]);
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
