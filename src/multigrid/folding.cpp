#include "multigrid/folding.hpp"

#include "multigrid/cycle.hpp"
#include "multigrid/dense_solver.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The product with a dense matrix of this size takes as long as two kernels of a small level.
constexpr GlobalIndex most_unknowns = 1300;
/// The unknowns times the stored values. Up to here, folding costs no more than five cycles save.
constexpr GlobalIndex most_work = 100'000'000;

bool takes_batches(const CycleLevel& level) {
  const auto takes = [](const auto& part) { return !part || part->traits().takes_batches; };
  return takes(level.before) && takes(level.after);
}

bool sends_messages(const CycleLevel& level) {
  return level.A.halo->is_shared() || level.P.halo->is_shared() || level.R.halo->is_shared();
}

/// The finest level from which the cycle can be folded, or the last level.
int first_folded(const Multigrid& method, const std::vector<LevelSummary>& summaries,
                 const CycleLevels& cycle) {
  const int last = static_cast<int>(cycle.levels.size()) - 1;
  int first = last;
  for (int l = last - 1; l > 0 && takes_batches(cycle.levels[last]); --l) {
    const LevelSummary& level = summaries[l];
    if (level.ranks > 1 || summaries[l + 1].ranks > 1 || sends_messages(cycle.levels[l])) break;
    const bool is_linear = method.level(l).cycle == CycleType::v || l + 1 == last;
    if (!is_linear || cycle.levels[l + 1].krylov || !takes_batches(cycle.levels[l]) ||
        level.unknowns > most_unknowns || level.unknowns * level.stored_values > most_work)
      break;
    // Other cycles come back to the level with an iterate that is not zero.
    const CycleType above = method.level(l - 1).cycle;
    if (above == CycleType::v || above == CycleType::k) first = l;
  }
  return first;
}

}  // namespace

void fold_small_levels(const Exec& exec, const Multigrid& method,
                       const std::vector<LevelSummary>& summaries, CycleLevels& cycle) {
  const int first = first_folded(method, summaries, cycle);
  if (first + 1 == static_cast<int>(cycle.levels.size())) return;
  const Phase phase(exec, "folding");
  CycleLevel& level = cycle.levels[first];
  const auto size = static_cast<int>(level.size);
  const int columns = divide_up(larger(size, 1), batch_columns) * batch_columns;
  Array<double> matrix(exec, Size{size} * size);
  {
    Cycle wide(exec, cycle, method, columns, first);
    for_each(exec, "identity", size * columns,
             [=, to = wide.input().as<float>()] PLINTHOS_DEVICE(int k) {
               to[k] = k / columns == k % columns ? 1 : 0;
             });
    for_each(exec, "keep columns", size * size,
             [=, from = wide.run_once().as<float>(), to = matrix.data()] PLINTHOS_DEVICE(int k) {
               to[k] = from[k / size * columns + k % size];
             });
  }
  level.before = std::make_shared<DenseSolver>(exec, level.A.halo->partition(), level.A.height,
                                               std::move(matrix));
  level.after.reset();
  level.P = {};
  level.R = {};
  cycle.levels.resize(first + 1);
  cycle.reaches_coarsest = true;
}

}  // namespace plinthos::PLINTHOS_BACKEND
