#include "coarsening/pairwise.hpp"

#include "coarsening/near_nullspace.hpp"
#include "exec/kernels.hpp"
#include "sparse/product.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Matrix as_matrix(const Exec& exec, const Matrix& A, const Strength& strength) {
  Matrix weights = A.with(A.same_pattern(exec, 1, 1));
  for_each_lane(exec, "absolute weights", A.rows, A.row_lanes(),
                [a = A.view(), w = strength.view(), to = weights.values.data()] PLINTHOS_DEVICE(
                    Index i, Group group) {
                  for (Index k = a.begin(i) + group.lane; k < a.end(i); k += group.size)
                    to[k] = w.weights[k] * w.units[i];
                });
  return weights;
}

/// Each free node picks its best free strong neighbour, and two that pick each other pair up. Both
/// ends rate an edge alike, and a hash of the edge breaks near ties.
Array<GlobalIndex> match(const Exec& exec, const Matrix& A, const Strength& strength,
                         bool keeps_islands) {
  Array<GlobalIndex> roots(exec, A.halo->extended());
  Array<GlobalIndex> picks(exec, A.halo->extended());
  Array<Index> local_picks(exec, A.rows);
  exec.queue_fill(roots.data(), 0xff, roots.bytes());
  GlobalIndex* root = roots.data();
  GlobalIndex* pick = picks.data();
  Index* local_pick = local_picks.data();
  const Numbering global = A.halo->numbering();
  const Strength::View w = strength.view();
  for (int round = 0; round < 6; ++round) {
    for_each(exec, "pick", A.rows, [=, a = A.view()] PLINTHOS_DEVICE(Index i) {
      Candidate best{0, -1};
      for (Index k = a.begin(i); root[i] < 0 && k < a.end(i); ++k) {
        const Index j = a.columns[k];
        const double weight = w.weights[k] * w.units[i];
        if (root[j] >= 0 || weight == 0 || weight < tolerant(0.25) * w.largest[i]) continue;
        const double jitter = 1 + 0.1 * noise(global(i) * global(j) + global(i) + global(j));
        best = best.best_of({jitter * weight / larger(w.largest[i], w.largest[j]), j});
      }
      local_pick[i] = best.position;
      pick[i] = best.position < 0 ? -1 : global(best.position);
    });
    A.halo->update(exec, pick);
    for_each(exec, "pair", A.rows, [=] PLINTHOS_DEVICE(Index i) {
      if (local_pick[i] >= 0 && pick[local_pick[i]] == global(i))
        root[i] = smaller(pick[i], global(i));
      if (keeps_islands && w.largest[i] == 0) root[i] = global(i);
    });
    A.halo->update(exec, root);
  }
  return roots;
}

Array<Index> only_columns(const Exec& exec, const Matrix& members) {
  Array<Index> columns(exec, members.rows);
  for_each(exec, "only columns", members.rows,
           [m = members.view(), to = columns.data()] PLINTHOS_DEVICE(Index i) {
             to[i] = m.length(i) > 0 ? m.columns[m.begin(i)] : -1;
           });
  return columns;
}

}  // namespace

Pairing::Pairing(const Exec& exec, const Matrix& A, const Strength& strength, bool keeps_islands)
    : exec_(exec),
      keeps_islands_(keeps_islands),
      nodes_(A.halo),
      weights_(as_matrix(exec, A, strength)) {}

void Pairing::merge() {
  const Exec& exec = exec_;
  const Strength strength = two_way_strength(exec, weights_);
  const Aggregates pairs = complete_aggregates(
      exec, weights_, strength, match(exec, weights_, strength, keeps_islands_), 0, 1);
  Matrix T = fit_near_nullspace(exec, weights_, pairs, {}).T;
  weights_ = multiply(exec, multiply(exec, transpose(exec, T), weights_), T);
  members_ = members_.halo ? multiply(exec, members_, T) : std::move(T);
}

Aggregates Pairing::aggregates() const {
  return extend_aggregates(exec_, {only_columns(exec_, members_), members_.halo}, *nodes_);
}

}  // namespace plinthos::PLINTHOS_BACKEND
