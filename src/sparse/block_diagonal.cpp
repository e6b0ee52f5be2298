#include "sparse/block_diagonal.hpp"

#include <cfloat>

#include "exec/kernels.hpp"
#include "sparse/dense.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The blocks with entry(unknown) on their diagonals.
template <class Entry>
Array<double> from_diagonal(const Exec& exec, Size unknowns, int size, const Entry& entry) {
  Array<double> blocks(exec, unknowns * size);
  for_each(exec, "diagonal blocks", unknowns, [=, to = blocks.data()] PLINTHOS_DEVICE(Size row) {
    const int r = size == 1 ? 0 : static_cast<int>(row % size);
    for (int c = 0; c < size; ++c) to[row * size + c] = c == r ? entry(row) : 0;
  });
  return blocks;
}

/// Equilibrates, so that neither the pivots nor the rank depend on the units of the unknowns.
PLINTHOS_INLINE void invert_block(int n, const double* block, double* inverse, double* work,
                                  double* scales, int* pairs) {
  for (int r = 0; r < n; ++r) {
    double most = 0;
    for (int c = 0; c < n; ++c) most = larger(most, fabs(block[r * n + c]));
    scales[r] = ratio(1.0, most);
  }
  for (int c = 0; c < n; ++c) {
    double most = 0;
    for (int r = 0; r < n; ++r) most = larger(most, fabs(scales[r] * block[r * n + c]));
    scales[n + c] = ratio(1.0, most);
    for (int r = 0; r < n; ++r) work[r * n + c] = scales[r] * block[r * n + c] * scales[n + c];
  }
  invert(Alone{}, n, work, inverse, pairs, 1e-14);
  for (int e = 0; e < n * n; ++e) inverse[e] *= scales[n + e / n] * scales[e % n];
}

template <int B>
void invert_all(const Exec& exec, const Array<double>& blocks, Extent<B> size, double* inverses) {
  const int area = size * size;
  Array<double> workspace(exec, B == 0 ? blocks.size() : 0);
  for_each(exec, "invert blocks", blocks.size() / area,
           [=, from = blocks.data(), spill = workspace.data()] PLINTHOS_DEVICE(Size i) {
             if (B == 1) return void(inverses[i] = ratio(1.0, from[i]));
             double work[B * B + 1];
             double inverse[B * B + 1];
             double scales[2 * Extent<B>::bound];
             int pairs[2 * Extent<B>::bound];
             double* to = inverses + i * area;
             invert_block(size, from + i * area, B == 0 ? to : inverse,
                          B == 0 ? spill + i * area : work, scales, pairs);
             for (int e = 0; e < B * B; ++e) to[e] = inverse[e];
           });
}

template <int K, int B, class X, class Y>
void apply_all(const Exec& exec, const Array<double>& D, Extent<B> size, double factor, const X* x,
               Y* y) {
  for_each(exec, "scale vector", D.size() / size * K, [=, d = D.data()] PLINTHOS_DEVICE(Size item) {
    const Size row = item / K;
    const X* node = x + row / size * size * K + item % K;
    double sum = 0;
    PLINTHOS_UNROLL
    for (int c = 0; c < size; ++c) sum += d[row * size + c] * node[c * K];
    y[item] = static_cast<Y>(factor * sum);
  });
}

template <class X, class Y>
void apply_typed(const Exec& exec, const Array<double>& D, int size, double factor, const X* x,
                 Y* y, int columns) {
  with_shape(
      [&](auto extent) {
        if (columns == 1) return apply_all<1>(exec, D, extent, factor, x, y);
        apply_all<batch_columns>(exec, D, extent, factor, x, y);
      },
      SquareShapes{}, size);
}

template <int B>
void scale_all_rows(const Exec& exec, const double* d, Extent<B> size, double factor, Csr& A) {
  const int width = A.width;
  for_each_lane(exec, "scale rows", A.rows, lanes_for(A.mean_length() * width, 1),
                [=, a = A.view(), values = A.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  const double* left = d + Size{i} * size * size;
                  for (Index item = group.lane; item < a.length(i) * width; item += group.size) {
                    double* column =
                        values + Size{a.begin(i) + item / width} * size * width + item % width;
                    double old[Extent<B>::bound];
                    for (int k = 0; k < size; ++k) old[k] = column[k * width];
                    for (int r = 0; r < size; ++r) {
                      double sum = 0;
                      for (int k = 0; k < size; ++k) sum += left[r * size + k] * old[k];
                      column[r * width] = factor * sum;
                    }
                  }
                });
}

}  // namespace

Array<double> diagonal_blocks(const Exec& exec, const Csr& A) {
  const int area = A.area();
  Array<double> diagonal(exec, Size{A.rows} * area);
  for_each_lane(exec, "diagonal", A.rows, lanes_for(area, 4),
                [=, a = A.view(), d = diagonal.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  const Index entry = a.find(i, i);
                  for (int e = group.lane; e < area; e += group.size) {
                    d[Size{i} * area + e] = entry < 0 ? 0 : a.block(entry)[e];
                  }
                });
  return diagonal;
}

Array<double> diagonal_power(const Exec& exec, const Array<double>& scalars, int size, double power,
                             bool keeps_sign) {
  return from_diagonal(exec, scalars.size(), size,
                       [=, scalar = scalars.data()] PLINTHOS_DEVICE(Size row) -> double {
                         const double magnitude = fabs(scalar[row]);
                         if (magnitude == 0) return 0;
                         return copysign(power == 1    ? magnitude
                                         : power == -1 ? 1 / magnitude
                                                       : pow(magnitude, power),
                                         keeps_sign ? scalar[row] : 1.0);
                       });
}

Array<double> identity_blocks(const Exec& exec, Index nodes, int size) {
  return from_diagonal(exec, Size{nodes} * size, size,
                       [] PLINTHOS_DEVICE(Size) -> double { return 1; });
}

Array<double> invert_blocks(const Exec& exec, const Array<double>& blocks, int size) {
  Array<double> inverses(exec, blocks.size());
  with_shape([&](auto extent) { invert_all(exec, blocks, extent, inverses.data()); },
             SquareShapes{}, size);
  return inverses;
}

Array<double> multiply_blocks(const Exec& exec, const Array<double>& a, const Array<double>& b,
                              int size) {
  Array<double> products(exec, a.size());
  const int area = size * size;
  for_each(exec, "multiply blocks", a.size(),
           [=, left = a.data(), right = b.data(), to = products.data()] PLINTHOS_DEVICE(Size t) {
             const auto e = static_cast<int>(t % area);
             double sum = 0;
             for (int k = 0; k < size; ++k)
               sum += left[t - e % size + k] * right[t - e + k * size + e % size];
             to[t] = sum;
           });
  return products;
}

Array<float> squared_column_norms(const Exec& exec, const Array<double>& D, int size,
                                  double factor) {
  Array<float> norms(exec, D.size() / size);
  for_each(exec, "column norms", static_cast<Index>(norms.size()),
           [=, d = D.data(), to = norms.data()] PLINTHOS_DEVICE(Index column) {
             const double* top = d + Size{column - column % size} * size + column % size;
             double sum = 0;
             for (int r = 0; r < size; ++r) sum += square(factor * top[r * size]);
             to[column] = static_cast<float>(smaller<double>(sum, FLT_MAX));
           });
  return norms;
}

void apply_blocks(const Exec& exec, const Array<double>& D, int size, double factor, ConstVector x,
                  Vector y, int columns) {
  with_entry_type(x, [&](auto from) {
    with_entry_type(y, [&](auto to) {
      apply_typed(exec, D, size, factor, x.as<decltype(from)>(), y.as<decltype(to)>(), columns);
    });
  });
}

void scale_rows(const Exec& exec, const Array<double>& D, double factor, Csr& A) {
  with_shape([&](auto size) { scale_all_rows(exec, D.data(), size, factor, A); }, SquareShapes{},
             A.height);
}

}  // namespace plinthos::PLINTHOS_BACKEND
