#include "smoothers/scaling.hpp"

#include "exec/kernels.hpp"
#include "method/method.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/dense.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// For positive scalars one array is both factors, and one both inverses.
Scaling scalar_scaling(const Exec& exec, const Matrix& A, const double* reference, int sign) {
  Scaling s{{}, Array<double>(exec, A.rows), {}, Array<double>(exec, A.rows)};
  s.left = sign > 0 ? s.right.borrow() : Array<double>(exec, A.rows);
  s.left_inverse = sign > 0 ? s.right_inverse.borrow() : Array<double>(exec, A.rows);
  for_each_lane(exec, "l1 sums", A.rows, A.row_lanes(),
                [=, a = A.view(), left = s.left.data(), right = s.right.data(),
                 left_inverse = s.left_inverse.data(),
                 right_inverse = s.right_inverse.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  double sum = 0;
                  walk(
                      group, a.begin(i), a.end(i), [=](Index k) { return a.values[k]; },
                      [&](Index /*k*/, double value) { sum += fabs(value); });
                  sum = group.sum(sum);
                  if (group.lane > 0) return;
                  const double root = sum > negligible * reference[i] ? sqrt(sum) : 0;
                  right[i] = ratio(1.0, root);
                  right_inverse[i] = root;
                  if (sign > 0) return;
                  left[i] = -right[i];
                  left_inverse[i] = -root;
                });
  return s;
}

/// With sign·A_ii = UᵀU: right = U⁻¹ and left = its transpose, times the sign.
template <int B>
Scaling cholesky_scaling(const Exec& exec, const Matrix& A, const double* reference, int sign,
                         Extent<B> size) {
  const Size values = Size{A.rows} * A.area();
  Scaling s{Array<double>(exec, values), Array<double>(exec, values), Array<double>(exec, values),
            diagonal_blocks(exec, A)};
  for_each(exec, "factor diagonal", A.rows,
           [=, left = s.left.data(), right = s.right.data(),
            factors = s.right_inverse.data()] PLINTHOS_DEVICE(Index i) {
             const Size first = Size{i} * size * size;
             double* u = factors + first;
             for (int e = 0; e < size * size; ++e) u[e] *= sign;
             cholesky(size, u, [=](int k) { return negligible * reference[Size{i} * size + k]; });
             for (int r = 0; r < size; ++r) {
               double row[Extent<B>::bound];
               for (int c = 0; c < size; ++c) row[c] = r == c ? 1 : 0;
               divide_by_upper(size, u, row);
               for (int c = 0; c < size; ++c) {
                 right[first + r * size + c] = row[c];
                 left[first + c * size + r] = sign * row[c];
               }
             }
           });
  return s;
}

/// The sum of magnitudes in each scalar row of left·A·right.
template <int B>
Array<double> scaled_row_sums(const Exec& exec, const Matrix& A, const Scaling& s, Extent<B> size) {
  const Array<double> extended_right = extend(exec, *A.halo, s.right, A.area());
  Array<double> sums(exec, A.scalar_rows());
  for_each_lane(exec, "l1 sums", A.rows, lanes_for(A.mean_length(), 4),
                [=, a = A.view(), left = s.left.data(), right = extended_right.data(),
                 to = sums.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  const int area = size * size;
                  double sum[Extent<B>::bound] = {};
                  const Index end = a.end(i);
                  for (Index k = a.begin(i) + group.lane; k < end; k += group.size) {
                    for_each_scaled(size, size, left + Size{i} * area, a.values + Size{k} * area,
                                    right + Size{a.columns[k]} * area,
                                    [&](int r, int /*c*/, double value) { sum[r] += fabs(value); });
                  }
                  PLINTHOS_UNROLL
                  for (int r = 0; r < size; ++r) {
                    const double total = group.sum(sum[r]);
                    if (group.lane == 0) to[Size{i} * size + r] = total;
                  }
                });
  return sums;
}

template <int B>
Scaling block_scaling(const Exec& exec, const Matrix& A, const double* reference, int sign,
                      bool takes_l1_sums, Extent<B> size) {
  Scaling s = cholesky_scaling(exec, A, reference, sign, size);
  const Array<double> sums = takes_l1_sums ? scaled_row_sums(exec, A, s, size) : Array<double>();
  for_each(exec, "apply l1 sums", A.scalar_rows(),
           [=, sum = sums.data(), left = s.left.data(), right = s.right.data(),
            left_inverse = s.left_inverse.data(),
            right_inverse = s.right_inverse.data()] PLINTHOS_DEVICE(Size row) {
             const double root = takes_l1_sums ? sqrt(sum[row]) : 1;
             const double inverse_root = ratio(1.0, root);
             const Size column = (row - row % size) * size + row % size;
             for (int c = 0; c < size; ++c) {
               left[row * size + c] *= inverse_root;
               right[column + c * size] *= inverse_root;
               left_inverse[column + c * size] = sign * (right_inverse[row * size + c] *= root);
             }
           });
  return s;
}

/// With X = A_ii⁻¹·A_ij, scalar row r gets the weight min(1, bound / Σ_j √(Σ_c |X_rc·X_cr|)), which
/// does not depend on the units of the unknowns.
template <int B>
Array<double> jacobi_weights(const Exec& exec, const Matrix& A, const double* inverses,
                             const double* reference, Extent<B> size, Index* is_unbalanced) {
  constexpr double bound = damped_spectral_bound;
  constexpr double largest_balanced = 100;  // beside larger entries, fp16 would lose the diagonal
  Array<double> weights(exec, A.scalar_rows());
  for_each_lane(exec, "jacobi weights", A.rows, lanes_for(A.rows, A.mean_length(), 4),
                [=, a = A.view(), to = weights.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  const double* inverse = inverses + Size{i} * size * size;
                  double sums[Extent<B>::bound] = {};
                  double largest = 0;
                  const Index end = a.end(i);
                  for (Index k = a.begin(i) + group.lane; k < end; k += group.size) {
                    const Block<B, B> block(a.values + Size{k} * size * size);
                    const auto x = [&](int r, int c) {
                      double value = 0;
                      PLINTHOS_UNROLL
                      for (int m = 0; m < size; ++m)
                        value += inverse[r * size + m] * block[m * size + c];
                      return fabs(value);
                    };
                    PLINTHOS_UNROLL
                    for (int r = 0; r < size; ++r) {
                      double squared = 0;
                      PLINTHOS_UNROLL
                      for (int c = 0; c < size; ++c) {
                        squared += x(r, c) * x(c, r);
                        largest = larger(largest, x(r, c));
                      }
                      sums[r] += B == 1 ? x(0, 0) : sqrt(squared);
                    }
                  }
                  if (B != 1 && largest > largest_balanced) atomic_max(is_unbalanced, 1);
                  PLINTHOS_UNROLL
                  for (int r = 0; r < size; ++r) {
                    const double sum = group.sum(sums[r]);
                    const bool is_null =
                        fabs(inverse[r * size + r]) * negligible * reference[Size{i} * size + r] >
                        1;
                    if (group.lane == 0)
                      to[Size{i} * size + r] = is_null ? 0 : smaller(1.0, ratio(bound, sum));
                  }
                });
  return weights;
}

Scaling from_the_left(const Exec& exec, Array<double> left, Array<double> inverse, int size) {
  const auto nodes = static_cast<Index>(left.size() / size / size);
  Scaling s{std::move(left), identity_blocks(exec, nodes, size), std::move(inverse), {}};
  s.right_inverse = s.right.borrow();
  s.is_one_sided = true;
  return s;
}

}  // namespace

Scaling definite_scaling(const Exec& exec, const Matrix& A, const Array<double>& reference,
                         int sign) {
  if (A.height == 1) return scalar_scaling(exec, A, reference.data(), sign);
  Scaling scaling;
  with_shape(
      [&](auto size) { scaling = block_scaling(exec, A, reference.data(), sign, true, size); },
      SquareShapes{}, A.height);
  return scaling;
}

Scaling unit_diagonal_scaling(const Exec& exec, const Matrix& A, const Array<double>& reference,
                              int sign) {
  Scaling scaling;
  with_shape(
      [&](auto size) { scaling = block_scaling(exec, A, reference.data(), sign, false, size); },
      SquareShapes{}, A.height);
  return scaling;
}

Scaling jacobi_scaling(const Exec& exec, const Matrix& A, const Array<double>& reference) {
  const int size = A.height;
  Array<double> diagonal = diagonal_blocks(exec, A);
  Array<double> inverses = invert_blocks(exec, diagonal, size);
  Array<double> weights;
  Array<Index> is_unbalanced = zeros<Index>(exec, 1);
  with_shape(
      [&](auto extent) {
        weights = jacobi_weights(exec, A, inverses.data(), reference.data(), extent,
                                 is_unbalanced.data());
      },
      SquareShapes{}, size);
  Scaling s{std::move(inverses), Array<double>(exec, diagonal.size()), std::move(diagonal), {}};
  for_each(exec, "apply weights", s.left.size(),
           [=, weight = weights.data(), left = s.left.data(), right = s.right.data(),
            left_inverse = s.left_inverse.data()] PLINTHOS_DEVICE(Size t) {
             const auto row = static_cast<Index>(size == 1 ? t : t / size);
             const Index column = row - row % size + static_cast<Index>(t - Size{row} * size);
             left[t] *= weight[row];
             left_inverse[t] *= ratio(1.0, weight[column]);
             right[t] = row == column ? 1 : 0;
           });
  s.right_inverse = s.right.borrow();
  s.is_one_sided = true;
  s.is_balanced = size == 1 || !A.comm().any(fetch(exec, is_unbalanced.data()) != 0);
  return s;
}

Scaling plain_scaling(const Exec& exec, const Matrix& A) {
  Array<double> diagonal = diagonal_blocks(exec, A);
  if (A.height == 1) return root_scaling(exec, diagonal, 1);
  Array<double> inverses = invert_blocks(exec, diagonal, A.height);
  Scaling s = from_the_left(exec, std::move(inverses), std::move(diagonal), A.height);
  s.is_balanced = false;  // as far as is known
  return s;
}

Scaling row_scaling(const Exec& exec, const Array<double>& magnitudes, int block_size) {
  return from_the_left(exec, diagonal_power(exec, magnitudes, block_size, -1),
                       diagonal_power(exec, magnitudes, block_size, 1), block_size);
}

Scaling root_scaling(const Exec& exec, const Array<double>& magnitudes, int block_size) {
  return {diagonal_power(exec, magnitudes, block_size, -0.5, true),
          diagonal_power(exec, magnitudes, block_size, -0.5),
          diagonal_power(exec, magnitudes, block_size, 0.5, true),
          diagonal_power(exec, magnitudes, block_size, 0.5)};
}

}  // namespace plinthos::PLINTHOS_BACKEND
