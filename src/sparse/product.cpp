// A group of lanes makes one row of C. It takes the entries of A's row in turn, and shares out the
// row of B that each multiplies: no two lanes then add to one sum, and the order is fixed.
#include "sparse/product.hpp"

#include "exec/kernels.hpp"
#include "exec/tune.hpp"
#include "sparse/pattern.hpp"
#include "sparse/remote_rows.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

using ProductShapes = std::tuple<Shape<1, 1, 1>, Shape<2, 2, 2>, Shape<3, 3, 3>, Shape<4, 4, 4>,
                                 Shape<5, 5, 5>, Shape<6, 6, 6>, Shape<3, 3, 6>, Shape<6, 3, 6>>;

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

  /// sum[:, c] += left · right[:, c]
  PLINTHOS_INLINE void add_column(const double* left, const double* right, double* sum) const {
    double column[Extent<K>::bound];
    PLINTHOS_UNROLL
    for (int k = 0; k < inner; ++k) column[k] = right[k * width];
    PLINTHOS_UNROLL
    for (int r = 0; r < height; ++r) {
      double value = sum[r * width];
      PLINTHOS_UNROLL
      for (int k = 0; k < inner; ++k) value += left[r * inner + k] * column[k];
      sum[r * width] = value;
    }
  }

  PLINTHOS_INLINE void operator()(const Group& group, Index row, const Index* columns, Index length,
                                  double* sums) const {
    const int area = height * width;
    for (Size e = group.lane; e < Size{length} * area; e += group.size) sums[e] = 0;
    const Index row_end = a.end(row);
    for (Index first = a.begin(row); group.any_in_warp(first < row_end); first += group.size) {
      // Each lane looks up one row of B, so that these loads are in flight together.
      const bool has_entry = first + group.lane < row_end;
      const Index inner_row = has_entry ? a.columns[first + group.lane] : 0;
      const Index my_begin = has_entry ? b.begin(inner_row) : 0;
      const Index my_length = has_entry ? b.end(inner_row) - my_begin : 0;
      for (int turn = 0; turn < group.size && group.any_in_warp(first + turn < row_end); ++turn) {
        const Index begin = group.from_lane(my_begin, turn);
        const Index items = group.from_lane(my_length, turn) * width;
        const double* left = a.values + Size{first + turn} * (height * inner);
        group.sync();
        constexpr int step = is_gpu ? 1 : Extent<W>::bound;  // a host thread takes whole blocks
        for (Index item = group.lane; item < items; item += is_gpu ? group.size : int{width}) {
          const Index entry = begin + item / width;
          const double* right = b.values + Size{entry} * (inner * width);
          double* sum = sums + Size{position_of(b.columns[entry], columns, length)} * area;
          for (int c = is_gpu ? item % width : 0, n = 0; n < step && c < width; ++c, ++n) {
            add_column(left, right + c, sum + c);
          }
        }
      }
    }
    group.sync();
  }
};

template <int H, int K, int W>
void fill_values(const Exec& exec, const RowProduct<H, K, W>& product, const Csr& B, Csr& C) {
  // Rows of usual length are summed in the group's scratch, and longer ones where they are stored.
  const int area = C.area();
  const Size entry_bytes = area * Size{sizeof(double)} + Size{sizeof(Index)};
  const double usual =
      C.rows < 4096 ? C.column_count : tune("PRODUCT_ROOM", 2) * C.mean_length() + 4;
  const int lanes =
      std::max(lanes_for(C.rows, B.mean_length() * B.width, tune("PRODUCT_PER_LANE", 1)),
               lanes_for(usual * entry_bytes, 256));
  const auto capacity =
      static_cast<Index>(is_gpu ? std::min<double>(usual, 40000 / entry_bytes) : 0);
  for_each_lane(exec, "product values", C.rows, lanes, capacity * entry_bytes,
                [=, c = C.view(), values = C.values.data()] PLINTHOS_DEVICE(Index row, Group group,
                                                                            void* scratch) {
                  const Index length = c.length(row);
                  const Index* columns = c.columns + c.begin(row);
                  double* stored = values + Size{c.begin(row)} * area;
                  if (group.any_in_warp(length > capacity))
                    return product(group, row, columns, length, stored);
                  auto* sums = static_cast<double*>(scratch);
                  auto* near_columns = reinterpret_cast<Index*>(sums + capacity * area);
                  for (Index e = group.lane; e < length; e += group.size)
                    near_columns[e] = columns[e];
                  product(group, row, near_columns, length, sums);
                  for (Index e = group.lane; e < length * area; e += group.size)
                    stored[e] = sums[e];
                });
}

template <int H, int K, int W>
RowProduct(Extent<H>, Extent<K>, Extent<W>, CsrView, CsrView) -> RowProduct<H, K, W>;

}  // namespace

void product_values(const Exec& exec, const Csr& A, const Csr& B, Csr& C) {
  C.values = Array<double>(exec, Size{C.entries()} * C.area());
  with_shape(
      [&](auto height, auto inner, auto width) {
        fill_values(exec, RowProduct{height, inner, width, A.view(), B.view()}, B, C);
      },
      ProductShapes{}, A.height, A.width, B.width);
}

Matrix multiply(const Exec& exec, const Matrix& A, const Matrix& B) {
  const Matrix extended = with_ghost_rows(exec, B, *A.halo);
  Matrix C{product_pattern(exec, A, extended), A.partition, extended.halo};
  product_values(exec, A, extended, C);
  return C;
}

}  // namespace plinthos::PLINTHOS_BACKEND
