#include "coarsening/pressure_coarsener.hpp"

#include "comm/sums.hpp"
#include "exec/error.hpp"
#include "sparse/sum.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// This share of the diagonal block decides the weights of a cell that has no accumulation.
constexpr double diagonal_share = 1e-8;

Array<double> accumulations(const Exec& exec, const Matrix& A, const Array<double>& diagonal) {
  const Array<double> mirrored = mirror_blocks(exec, A);
  Array<double> sums(exec, diagonal.size());
  for_each(exec, "column sums", sums.size(),
           [a = A.view(), area = A.area(), mirror = mirrored.data(), d = diagonal.data(),
            to = sums.data()] PLINTHOS_DEVICE(Size t) {
             const auto i = static_cast<Index>(t / area);
             double sum = diagonal_share * d[t];
             for (Index k = a.begin(i); k < a.end(i); ++k) sum += mirror[Size{k} * area + t % area];
             to[t] = sum;
           });
  return sums;
}

/// How strongly each of a cell's equations depends on the pressure, in the mean over the cells.
Array<double> equation_units(const Exec& exec, const Matrix& A, const Array<double>& diagonal,
                             int pressure) {
  const int size = A.height;
  std::vector<double> units(size);
  for (int r = 0; r < size; ++r) {
    const auto sum = reduce_over_ranks<Sum, 1>(
        exec, A.comm(), "equation units", A.rows, [=, d = diagonal.data()] PLINTHOS_DEVICE(Size i) {
          return Values<1>{{fabs(d[(i * size + r) * size + pressure])}};
        });
    units[r] = sum.at[0] / static_cast<double>(A.partition.total());
  }
  return upload(exec, units);
}

/// Of ℓ1 norm one in the equations' units, and of the sign that makes a_ii positive.
Array<double> cell_weights(const Exec& exec, const Matrix& A, int pressure) {
  const int size = A.height;
  const Array<double> diagonal = diagonal_blocks(exec, A);
  const Array<double> inverses = invert_blocks(exec, accumulations(exec, A, diagonal), size);
  const Array<double> units = equation_units(exec, A, diagonal, pressure);
  Array<double> weights(exec, A.scalar_rows());
  for_each(exec, "cell weights", A.rows,
           [=, d = diagonal.data(), inverse = inverses.data(), unit = units.data(),
            to = weights.data()] PLINTHOS_DEVICE(Size i) {
             const double* row = inverse + (i * size + pressure) * size;
             double norm = 0;
             double own = 0;
             for (int r = 0; r < size; ++r) {
               norm += fabs(row[r]) * unit[r];
               own += row[r] * d[(i * size + r) * size + pressure];
             }
             for (int r = 0; r < size; ++r) to[i * size + r] = ratio(row[r], copysign(norm, own));
           });
  return weights;
}

/// Averages a_ij and a_ji, and keeps each row's sum unless that is negative.
void symmetrize(const Exec& exec, Matrix& A) {
  const Array<double> mirrored = mirror_blocks(exec, A);
  for_each_lane(exec, "symmetrize", A.rows, lanes_for(A.mean_length(), 2),
                [a = A.view(), mirror = mirrored.data(), to = A.values.data()] PLINTHOS_DEVICE(
                    Index i, Group group) {
                  double row_sum = 0;
                  double others = 0;
                  Index own = -1;
                  for (Index k = a.begin(i) + group.lane; k < a.end(i); k += group.size) {
                    row_sum += to[k];
                    if (a.columns[k] == i) {
                      own = k;
                    } else {
                      others += to[k] = (to[k] + mirror[k]) / 2;
                    }
                  }
                  const double diagonal = larger(group.sum(row_sum), 0.0) - group.sum(others);
                  if (own >= 0) to[own] = fabs(diagonal);
                });
}

Matrix pressure_matrix(const Exec& exec, const Matrix& A, const Array<double>& weights,
                       int pressure) {
  Matrix result = A.with(A.same_pattern(exec, 1, 1));
  result.offsets = Array<Index>(exec, A.offsets.size());
  result.columns = Array<Index>(exec, A.entries());
  copy_items(exec, result.offsets.data(), A.offsets.data(), A.offsets.size());
  for_each_lane(exec, "pressure matrix", A.rows, lanes_for(A.mean_length(), 1),
                [=, a = A.view(), w = weights.data(), columns = result.columns.data(),
                 to = result.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  for (Index k = a.begin(i) + group.lane; k < a.end(i); k += group.size) {
                    double sum = 0;
                    for (int r = 0; r < a.height; ++r)
                      sum += w[Size{i} * a.height + r] * a.block(k)[r * a.width + pressure];
                    to[k] = sum;
                    columns[k] = a.columns[k];
                  }
                });
  symmetrize(exec, result);
  return result;
}

Matrix pressure_injection(const Exec& exec, const Matrix& A, int pressure) {
  Matrix P = diagonal_matrix(exec, A.partition, Array<double>(exec, A.scalar_rows()));
  P.height = A.height;
  for_each(exec, "inject pressure", A.scalar_rows(),
           [=, size = A.height, to = P.values.data()] PLINTHOS_DEVICE(Size k) {
             to[k] = k % size == pressure ? 1 : 0;
           });
  return P;
}

/// It keeps nothing: the weights follow the values, and the coarse pattern is the fine one.
class PressureCoarsener : public Coarsener {
 public:
  PressureCoarsener(const Exec& exec, int pressure) : exec_(exec), pressure_(pressure) {}

  std::optional<Coarsened> coarsen(const Problem& fine, const Scaling& /*smoother*/,
                                   Reuse /*reuse*/) override {
    const Phase phase(exec_, "pressure");
    const Matrix& A = fine.A;
    if (pressure_ >= A.height) {
      throw InputError(text("the pressure is to be unknown ", pressure_,
                            " of a cell, counted from 0, but the block size is ", A.height));
    }
    Array<double> weights = cell_weights(exec_, A, pressure_);
    Problem coarse = Problem::of(exec_, pressure_matrix(exec_, A, weights, pressure_));
    coarse.is_symmetric = true;
    Matrix R = diagonal_matrix(exec_, A.partition, std::move(weights));
    R.width = A.height;
    return Coarsened{pressure_injection(exec_, A, pressure_), std::move(R), std::move(coarse)};
  }

  bool can_reuse() const override { return true; }
  void save_memory() override {}

 private:
  const Exec& exec_;
  int pressure_;
};

}  // namespace

std::unique_ptr<Coarsener> make_pressure_coarsener(const Exec& exec, const Coarsening& method) {
  return std::make_unique<PressureCoarsener>(exec, method.pressure);
}

}  // namespace plinthos::PLINTHOS_BACKEND
