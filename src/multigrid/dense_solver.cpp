#include "multigrid/dense_solver.hpp"

#include "comm/sums.hpp"
#include "sparse/dense.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

SharedHalo halo_of_everything(const Exec& exec, const Partition& partition) {
  std::vector<GlobalIndex> ghosts;
  for (GlobalIndex i = 0; i < partition.total() && partition.owned() > 0; ++i) {
    if (!partition.owns(i)) ghosts.push_back(i);
  }
  return std::make_shared<Halo>(exec, partition, std::move(ghosts));
}

/// Collective: all of the level's scaled matrix.
Array<double> dense_matrix(const Exec& exec, const Level& level, Index n) {
  const Matrix& A = level.A;
  const int size = A.height;
  const Array<double> factors = extend(exec, *A.halo, level.scaling.right, A.area());
  Array<double> rows = zeros<double>(exec, A.scalar_rows() * n);
  for_each_lane(
      exec, "densify", A.rows, warp_size,
      [=, a = A.view(), global = A.halo->numbering(), factor = factors.data(),
       to = rows.data()] PLINTHOS_DEVICE(Index i, Group group) {
        for (Index item = group.lane; item < a.length(i) * size * size; item += group.size) {
          const Index j = a.columns[a.begin(i) + item / (size * size)];
          const int r = item / size % size;
          const int c = item % size;
          to[(i * size + r) * n + global(j) * size + c] = factor[(i * size + r) * size + r] *
                                                          a.block(a.begin(i))[item] *
                                                          factor[(j * size + c) * size + c];
        }
      });
  if (A.comm().size() == 1) return rows;
  return upload(exec, A.comm().all_gather(download(exec, rows)));
}

Array<double> inverse_of(const Exec& exec, Array<double> matrix, int n, bool is_definite) {
  Array<double> inverse(exec, matrix.size());
  Array<double> scales(exec, 4 * n);
  Array<int> pairs(exec, 2 * n);
  for_each_team(exec, "invert", 1, n * n / 4,
                [=, a = matrix.data(), to = inverse.data(), scale = scales.data(),
                 pair = pairs.data()] PLINTHOS_DEVICE(Index, Team team) {
                  equilibrate_and_invert(team, n, is_definite ? 0 : 4, negligible, a, to, scale,
                                         pair);
                });
  return inverse;
}

}  // namespace

DenseSolver::DenseSolver(const Exec& exec, const Level& level, bool is_definite)
    : block_size_(level.A.height),
      unknowns_(static_cast<Index>(level.A.global_unknowns())),
      everything_(halo_of_everything(exec, level.A.partition)) {
  const Phase phase(exec, "coarsest");
  everything_->reserve(exec, block_size_ * batch_columns * Size{sizeof(double)});
  Array<double> matrix = dense_matrix(exec, level, unknowns_);
  if (everything_->owned() > 0)
    inverse_ = inverse_of(exec, std::move(matrix), unknowns_, is_definite);
}

template <class V>
void DenseSolver::solve(const Exec& exec, const V* b, V* x, int columns) const {
  everything_->start(exec, b, block_size_ * columns * Size{sizeof(V)});
  const auto* others = static_cast<const V*>(everything_->finish(exec));
  const auto first = static_cast<Index>(everything_->partition().first() * block_size_);
  const Index owned = everything_->owned() * block_size_;
  for_each_lane(
      exec, "dense solve", owned * columns, warp_size,
      [=, n = unknowns_, inverse = inverse_.data()] PLINTHOS_DEVICE(Index item, Group group) {
        const Index i = item / columns;
        double sum = 0;
        for (Index j = group.lane; j < n; j += group.size) {
          const bool is_owned = j >= first && j < first + owned;
          const Index place = j < first ? j : j - (is_owned ? first : owned);
          sum += inverse[(first + i) * n + j] *
                 (is_owned ? b : others)[place * columns + item % columns];
        }
        sum = group.sum(sum);
        if (group.lane == 0) x[item] = static_cast<V>(sum);
      });
}

template void DenseSolver::solve(const Exec&, const float*, float*, int) const;
template void DenseSolver::solve(const Exec&, const double*, double*, int) const;

double DenseSolver::inverse_norm(const Exec& exec) const {
  return reduce_over_ranks<Largest, 1>(
             exec, everything_->comm(), "inverse norm", inverse_.empty() ? 0 : unknowns_,
             [n = unknowns_, inverse = inverse_.data()] PLINTHOS_DEVICE(Size i) {
               double sum = 0;
               for (Index j = 0; j < n; ++j) sum += fabs(inverse[i * n + j]);
               return Values<1>{{sum}};
             })
      .at[0];
}

}  // namespace plinthos::PLINTHOS_BACKEND
