#include "multigrid/dense_solver.hpp"

#include "coarsening/reference_diagonal.hpp"
#include "comm/sums.hpp"
#include "multigrid/lapack_inverse.hpp"
#include "sparse/dense.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Up to here one block of threads inverts faster than the matrix could go to the host and back.
constexpr int largest_for_one_team = 256;
/// Each sweep halves the orders of magnitude between the rows.
constexpr int equilibration_sweeps = 4;

/// For each unknown, the factor on both sides that does to the diagonal what the scaling does.
Array<double> balancing_factors(const Exec& exec, const Matrix& A, const Scaling& scaling) {
  Array<double> factors(exec, A.scalar_rows());
  for_each(exec, "balancing factors", factors.size(),
           [size = A.height, is_one_sided = scaling.is_one_sided, left = scaling.left.data(),
            to = factors.data()] PLINTHOS_DEVICE(Size row) {
             const double factor = left[row * size + row % size];
             to[row] = is_one_sided ? sqrt(factor) : factor;
           });
  return factors;
}

/// Collective: the items of all ranks, for those that have any.
Array<double> of_all_ranks(const Exec& exec, const Partition& partition, Array<double> own) {
  if (partition.ranks_in_use() <= 1) return own;
  return upload(exec, partition.comm().all_gather(download(exec, own)));
}

/// Collective: all of the level's matrix, with the factors on both sides.
Array<double> dense_matrix(const Exec& exec, const Matrix& A, const Array<double>& own_factors,
                           Index n) {
  const int size = A.height;
  const Array<double> factors = extend(exec, *A.halo, own_factors, size);
  Array<double> rows = zeros<double>(exec, A.scalar_rows() * n);
  for_each_lane(exec, "densify", A.rows, warp_size,
                [=, a = A.view(), global = A.halo->numbering(), factor = factors.data(),
                 to = rows.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  for (Index item = group.lane; item < a.length(i) * size * size;
                       item += group.size) {
                    const Index j = a.columns[a.begin(i) + item / (size * size)];
                    const int r = item / size % size;
                    const int c = item % size;
                    to[(i * size + r) * n + global(j) * size + c] =
                        factor[i * size + r] * a.block(a.begin(i))[item] * factor[j * size + c];
                  }
                });
  return of_all_ranks(exec, A.partition, std::move(rows));
}

/// Collective.
double largest_row_sum(const Exec& exec, const Communicator& comm, const Array<double>& matrix,
                       Index n) {
  return reduce_over_ranks<Largest, 1>(exec, comm, "inverse norm", matrix.empty() ? 0 : n,
                                       [=, entry = matrix.data()] PLINTHOS_DEVICE(Size i) {
                                         double sum = 0;
                                         for (Index j = 0; j < n; ++j)
                                           sum += fabs(entry[i * n + j]);
                                         return Values<1>{{sum}};
                                       })
      .at[0];
}

/// From the inverse of F·A·F to that of F²·A.
void make_one_sided(const Exec& exec, const Array<double>& factors, Array<double>& inverse) {
  for_each(exec, "rescale inverse", inverse.size(),
           [n = factors.size(), factor = factors.data(), to = inverse.data()] PLINTHOS_DEVICE(
               Size k) { to[k] *= ratio(factor[k / n], factor[k % n]); });
}

Array<double> inverse_of(const Exec& exec, Array<double> matrix, int n, bool equilibrates) {
  if (n > largest_for_one_team)
    return upload(exec, lapack_inverse(download(exec, matrix), n, negligible));
  Array<double> inverse(exec, matrix.size());
  Array<double> scales(exec, 4 * n);
  Array<int> pairs(exec, 2 * n);
  for_each_team(exec, "invert", 1, n * n / 4, matrix.bytes() + pairs.bytes(),
                [=, given = matrix.data(), to = inverse.data(), scale = scales.data(),
                 pair = pairs.data()] PLINTHOS_DEVICE(Index, Team team, void* scratch) {
                  double* a = scratch != nullptr ? static_cast<double*>(scratch) : given;
                  for (int e = team.lane; e < n * n; e += team.size) a[e] = given[e];
                  team.sync();
                  equilibrate_and_invert(
                      team, n, equilibrates ? equilibration_sweeps : 0, negligible, a, to, scale,
                      scratch != nullptr ? reinterpret_cast<int*>(a + n * n) : pair);
                });
  return inverse;
}

}  // namespace

DenseSolver::DenseSolver(const Exec& exec, const Partition& nodes, int block_size,
                         Array<double> inverse)
    : exec_(exec),
      block_size_(block_size),
      unknowns_(static_cast<Index>(nodes.total() * block_size)),
      everything_(nodes.ranks_in_use() > 1 ? halo_of_everything(exec, nodes, nodes.owned() > 0)
                                           : no_ghosts(nodes)),
      inverse_(std::move(inverse)) {
  everything_->reserve(exec, block_size_ * batch_columns * Size{sizeof(double)});
  traits_.name = "dense inverse";
  traits_.takes_batches = true;
}

DenseSolver::DenseSolver(const Exec& exec, const Direct& method, const Matrix& A,
                         const Scaling& scaling)
    : DenseSolver(exec, A.partition, A.height, {}) {
  const Phase phase(exec, "coarsest");
  Array<double> factors = balancing_factors(exec, A, scaling);
  Array<double> matrix = dense_matrix(exec, A, factors, unknowns_);
  if (everything_->owned() > 0)
    inverse_ = inverse_of(exec, std::move(matrix), unknowns_, method.equilibrates);
  norm_ = largest_row_sum(exec, A.comm(), inverse_, unknowns_);
  if (scaling.is_one_sided)
    make_one_sided(exec, of_all_ranks(exec, A.partition, std::move(factors)), inverse_);
}

template <class V>
void DenseSolver::multiply(const V* b, V* x, int columns) const {
  const Exec& exec = exec_;
  everything_->start(exec, b, block_size_ * columns * Size{sizeof(V)});
  const auto* others = static_cast<const V*>(everything_->finish(exec));
  const auto first = static_cast<Index>(everything_->partition().first() * block_size_);
  const Index owned = everything_->owned() * block_size_;
  for_each_lane(
      exec, "dense solve", owned * columns, columns > batch_columns ? 1 : warp_size,
      [=, n = unknowns_, inverse = inverse_.data()] PLINTHOS_DEVICE(Index item, Group group) {
        const Index i = item / columns;
        double sum = 0;
        const auto term = [&](Index j) {
          const bool is_owned = j >= first && j < first + owned;
          const Index place = j < first ? j : j - (is_owned ? first : owned);
          return inverse[(first + i) * n + j] *
                 (is_owned ? b : others)[place * columns + item % columns];
        };
        walk<8>(group, 0, n, term, [&](Index /*j*/, double value) { sum += value; });
        sum = group.sum(sum);
        if (group.lane == 0) x[item] = static_cast<V>(sum);
      });
}

void DenseSolver::improve(ConstVector b, Iterate& iterate) {
  with_entry_type(b, [&](auto entry) {
    using V = decltype(entry);
    multiply(b.as<V>(), iterate.spare.as<V>(), iterate.columns);
  });
  iterate.advance();
}

}  // namespace plinthos::PLINTHOS_BACKEND
