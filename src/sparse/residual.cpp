#include "sparse/residual.hpp"

#include "exec/careful_sum.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Sums the magnitudes of a residual's terms, as a CarefulSum sums the terms.
struct MagnitudeSum {
  double sum = 0;

  PLINTHOS_INLINE void add(double a, double b) { sum += fabs(a * b); }
  PLINTHOS_INLINE double total(const Group& group) const { return group.sum(sum); }
};

/// r = factor·Σ over the terms of A·x − b
template <class Summation, int B>
void sum_terms(const Exec& exec, const Matrix& A, Extent<B> size, const double* x,
               const double* ghosts, const double* b, double factor, double* r) {
  const auto rows = static_cast<Index>(A.scalar_rows());
  for_each_lane(
      exec, "residual", rows, lanes_for(rows, A.mean_length() * size, B == 1 ? 8 : 16),
      [=, a = A.view(), owned = A.rows] PLINTHOS_DEVICE(Index row, Group group) {
        const Index i = row / size;
        const Index* columns = a.columns + a.begin(i);
        const double* values = a.values + (Size{a.begin(i)} * size + row % size) * size;
        const auto load = [=](Index item) {
          const Size j = columns[item / size];
          const double* node = j < owned ? x + j * size : ghosts + (j - owned) * size;
          return pair_of(values[Size{item / size} * size * size + item % size], node[item % size]);
        };
        Summation sum;
        sum.add(b[row], group.lane == 0 ? -1 : 0);
        walk(group, 0, a.length(i) * size, load, [&](Index /*item*/, Pair<double, double> factors) {
          sum.add(factors.first, factors.second);
        });
        const double excess = sum.total(group);
        if (group.lane == 0) r[row] = factor * excess;
      });
}

template <class Summation>
void sum_rows(const Exec& exec, const Matrix& A, const double* x, const double* b, double factor,
              double* r) {
  A.halo->start(exec, x, A.width * Size{sizeof(double)});
  const auto* ghosts = static_cast<const double*>(A.halo->finish(exec));
  with_shape([&](auto size) { sum_terms<Summation>(exec, A, size, x, ghosts, b, factor, r); },
             SquareShapes{}, A.height);
}

}  // namespace

void residual(const Exec& exec, const Matrix& A, const double* x, const double* b, double* r) {
  sum_rows<CarefulSum>(exec, A, x, b, -1, r);
}

void residual_bound(const Exec& exec, const Matrix& A, const double* x, const double* b,
                    double factor, double* bound) {
  sum_rows<MagnitudeSum>(exec, A, x, b, factor, bound);
}

}  // namespace plinthos::PLINTHOS_BACKEND
