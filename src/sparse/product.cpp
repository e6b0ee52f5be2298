// The values of a product whose pattern is known. A group of lanes makes a row of it, or part of
// one.
#include "sparse/product.hpp"

#include <algorithm>

#include "exec/kernels.hpp"
#include "sparse/pattern.hpp"
#include "sparse/remote_rows.hpp"
#include "sparse/row_walk.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

using ProductShapes = std::tuple<Shape<2, 2, 2>, Shape<3, 3, 3>, Shape<4, 4, 4>, Shape<5, 5, 5>,
                                 Shape<6, 6, 6>, Shape<7, 7, 7>, Shape<8, 8, 8>, Shape<3, 3, 6>,
                                 Shape<6, 3, 6>, Shape<4, 4, 1>, Shape<1, 4, 1>>;

/// The position of a column that is among the sorted ones, without a branch.
PLINTHOS_INLINE Index position_of(Index column, const Index* columns, Index length) {
  Index position = 0;
  while (length > 1) {
    const Index half = length / 2;
    position += columns[position + half] <= column ? half : 0;
    length -= half;
  }
  return position;
}

template <int H, int K, int W>
struct RowProduct {
  Extent<H> height;
  Extent<K> inner;
  Extent<W> width;
  CsrView a;
  CsrView b;

  /// sum_of() += left · right, on one column of the last two on a GPU, and else on all.
  template <class SumOf>
  PLINTHOS_INLINE void add_columns(const double* left_values, const double* __restrict__ right,
                                   const SumOf& sum_of) const {
    // What fits into registers is on its way while the sum is being looked up.
    constexpr bool holds = is_gpu && H * K > 0;
    const Block<holds && H * K <= 25 ? H : 0, K> left(left_values);
    double column[holds ? K : 1];
    PLINTHOS_UNROLL
    for (int k = 0; k < (holds ? K : 0); ++k) column[k] = right[k * width];
    double* __restrict__ sum = sum_of();
    PLINTHOS_UNROLL
    for (int r = 0; r < height; ++r) {
      for (int c = 0; c < (is_gpu ? 1 : width); ++c) {
        double value = sum[r * width + c];
        PLINTHOS_UNROLL
        for (int k = 0; k < inner; ++k)
          value += left[r * inner + k] * (holds ? column[k] : right[k * width + c]);
        sum[r * width + c] = value;
      }
    }
  }

  /// Sums the blocks of C's row in the given columns, which are all of them unless `is_part`.
  PLINTHOS_INLINE void operator()(const Group& group, Index row, const Index* columns, Index length,
                                  bool is_part, double* sums) const {
    const int area = height * width;
    for (Size e = group.lane; e < Size{length} * area; e += group.size) sums[e] = 0;
    group.sync();
    const auto span_of = [&](Index inner_row) {
      const Index end = b.end(inner_row);
      if (!is_part) return pair_of(b.begin(inner_row), end);
      const Index begin = lower_bound(b.columns, b.begin(inner_row), end, columns[0]);
      return pair_of(begin, lower_bound(b.columns, begin, end, columns[length - 1] + 1));
    };
    walk_product(group, a, a.begin(row), length > 0 ? a.end(row) : 0, span_of,
                 [&](Index k, Pair<Index, Index> span) {
                   // A GPU's lane takes one column of a block, and a host thread all of them.
                   const int columns_at_once = is_gpu ? 1 : int{width};
                   const Index items = (span.second - span.first) * width;
                   for (Index item = group.lane; item < items;
                        item += group.size * columns_at_once) {
                     const Index entry = span.first + item / width;
                     const int first = is_gpu ? item % width : 0;
                     const double* right = b.values + Size{entry} * (inner * width);
                     const Index column = b.columns[entry];
                     add_columns(a.values + Size{k} * (height * inner), right + first, [&] {
                       return sums + Size{position_of(column, columns, length)} * area + first;
                     });
                   }
                 });
  }
};

/// Into how many parts to cut each row of C: enough to keep a GPU busy, and each part's sums small.
int parts_per_row(const Csr& C, double mean_length) {
  if (!is_gpu) return 1;
  const double for_size = mean_length * C.area() / 600;
  const double for_occupancy =
      smaller(ratio(4096.0, static_cast<double>(C.rows)), mean_length * C.width / warp_size);
  return static_cast<int>(std::ceil(std::max({1.0, for_size, for_occupancy})));
}

template <int H, int K, int W>
void fill_values(const Exec& exec, const RowProduct<H, K, W>& product, const Csr& B, Csr& C,
                 bool skips_lower) {
  // Parts of usual length are summed in the group's scratch, and longer ones where they are stored.
  const int area = C.area();
  const double mean_length = (skips_lower ? 0.6 : 1) * C.mean_length();
  const int parts = parts_per_row(C, mean_length);
  const Size entry_bytes = area * Size{sizeof(double)} + Size{sizeof(Index)};
  const double usual =
      smaller<double>(C.column_count, (C.rows < 4096 ? 4 : 1.7) * mean_length) / parts + 2;
  const int lanes = std::max(lanes_for(C.rows, B.mean_length() * B.width, 1),
                             lanes_for(usual * entry_bytes, 256));
  const auto capacity =
      static_cast<Index>(is_gpu ? std::min(static_cast<Size>(usual), 40000 / entry_bytes) : 0);
  for_each_lane(exec, "product values", C.rows * parts, lanes, capacity * entry_bytes,
                [=, c = C.view(), values = C.values.data()] PLINTHOS_DEVICE(Index item, Group group,
                                                                            void* scratch) {
                  const Index row = item / parts;
                  const Index first =
                      lower_bound(c.columns, c.begin(row), skips_lower ? c.end(row) : 0, row);
                  const Index share = divide_up(c.end(row) - first, parts);
                  const Index begin = smaller(first + item % parts * share, c.end(row));
                  const bool is_part = skips_lower || parts > 1;
                  const Index length = smaller(share, c.end(row) - begin);
                  const Index* columns = c.columns + begin;
                  double* stored = values + Size{begin} * area;
                  if (group.any_in_warp(length > capacity))
                    return product(group, row, columns, length, is_part, stored);
                  auto* sums = static_cast<double*>(scratch);
                  auto* near_columns = reinterpret_cast<Index*>(sums + capacity * area);
                  for (Index e = group.lane; e < length; e += group.size)
                    near_columns[e] = columns[e];
                  product(group, row, near_columns, length, is_part, sums);
                  for (Index e = group.lane; e < length * area; e += group.size)
                    stored[e] = sums[e];
                });
}

template <int H, int K, int W>
RowProduct(Extent<H>, Extent<K>, Extent<W>, CsrView, CsrView) -> RowProduct<H, K, W>;

/// Each block left of the diagonal becomes the transpose of its mirror image, or zero without one.
void mirror_upper(const Exec& exec, Csr& C) {
  for_each_lane(exec, "mirror", C.rows, warp_size,
                [c = C.view(), values = C.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  const Index end = lower_bound(c.columns, c.begin(i), c.end(i), i);
                  const int n = c.width;
                  for (Index item = group.lane; item < (end - c.begin(i)) * n; item += group.size) {
                    const Index k = c.begin(i) + item / n;
                    const Index image = c.find(c.columns[k], i);
                    for (int r = 0; r < n; ++r) {
                      values[(Size{k} * n + r) * n + item % n] =
                          image < 0 ? 0 : c.block(image)[item % n * n + r];
                    }
                  }
                });
}

void product_values(const Exec& exec, const Csr& A, const Csr& B, Csr& C, bool is_symmetric) {
  if (C.values.empty()) C.values = Array<double>(exec, Size{C.entries()} * C.area());
  with_shape(
      [&](auto height, auto inner, auto width) {
        fill_values(exec, RowProduct{height, inner, width, A.view(), B.view()}, B, C, is_symmetric);
      },
      ProductShapes{}, A.height, A.width, B.width);
  if (is_symmetric) mirror_upper(exec, C);
}

RowOrder order_of(Product kind) {
  if (kind == Product::right_factor) return RowOrder::any;
  return kind == Product::left_factor ? RowOrder::scattered : RowOrder::compact;
}

}  // namespace

void multiply_into(const Exec& exec, const Matrix& A, const Matrix& B, std::optional<Matrix>& C,
                   Product kind) {
  const Matrix extended = right_factor(exec, A, B);
  if (A.area() > 1 || B.area() > 1) {
    if (!C) C = Matrix{product_pattern(exec, A, extended), A.partition, extended.halo};
    return product_values(exec, A, extended, *C, kind == Product::symmetric && C->area() > 1);
  }
  // Finding the pattern of scalars again costs no more than looking it up.
  const RowOrder order = order_of(kind);
  if (order != RowOrder::compact) C.reset();
  Csr product = scalar_product(exec, A, extended, order);
  if (C) {
    C->values = std::move(product.values);
  } else {
    C = Matrix{std::move(product), A.partition, extended.halo};
  }
}

Matrix multiply(const Exec& exec, const Matrix& A, const Matrix& B) {
  std::optional<Matrix> C;
  multiply_into(exec, A, B, C);
  return std::move(*C);
}

}  // namespace plinthos::PLINTHOS_BACKEND
