// Each round takes the highest state within one edge of each node, and then the highest of those.
// An undecided node that meets its own priority is chosen; one that meets a chosen node is not.
#include "coarsening/independent_set.hpp"

#include "exec/kernels.hpp"
#include "exec/tune.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr bool is_undecided(Priority state) {
  return state != excluded && state != chosen;
}

/// Nodes with more strong edges go first, which keeps roots away from ragged borders.
constexpr Priority priority_of(Index degree, GlobalIndex node) {
  return static_cast<Priority>(smaller(degree, 62)) << 26U | scramble(node) >> 6U;
}

/// The highest of `own` and the states of i's neighbours, which it reads only if `is_needed`.
PLINTHOS_INLINE Priority highest_near(const Group& group, const Graph::View& graph, Index i,
                                      bool is_needed, const Priority* states) {
  Priority highest = excluded;
  if (is_needed) {
    highest = states[i];
    const Index end = graph.end(i);
    constexpr int batch = is_gpu ? 4 : 1;  // loads in flight
    for (Index k = graph.begin(i) + group.lane; k < end; k += batch * group.size) {
      Index node[batch];
      PLINTHOS_UNROLL
      for (int u = 0; u < batch; ++u)
        node[u] = k + u * group.size < end ? graph.neighbours[k + u * group.size] : i;
      PLINTHOS_UNROLL
      for (const Index j : node) highest = larger(highest, states[j]);
    }
  }
  return group.max(highest);
}

}  // namespace

Array<Priority> distance_two_independent_set(const Exec& exec, const Matrix& A, const Graph& graph,
                                             const GlobalIndex* labels, Index least_degree) {
  const Halo& halo = *A.halo;
  Array<Priority> states(exec, halo.extended());
  Array<Priority> highest_nearby(exec, halo.extended());  // final once it is not undecided
  Array<Index> last_open_round = zeros<Index>(exec, 1);
  Priority* state = states.data();
  Priority* nearby = highest_nearby.data();
  Index* last_open = last_open_round.data();
  const Graph::View g = graph.view();
  const int lanes = lanes_for(A.rows, A.mean_length(), tune("MIS_PER_LANE", 32));

  for_each(exec, "priorities", A.rows,
           [=, first = halo.partition().first()] PLINTHOS_DEVICE(Index i) {
             const bool is_free = labels == nullptr || labels[i] < 0;
             Index degree = is_free ? g.degrees[i] : 0;
             if (labels != nullptr && is_free) {
               for (Index k = g.begin(i); k < g.end(i); ++k)
                 degree -= labels[g.neighbours[k]] >= 0 ? 1 : 0;
             }
             state[i] = degree >= least_degree ? priority_of(degree, first + i) : excluded;
             nearby[i] = is_free ? 1 : excluded;
           });
  halo.update(exec, state);

  constexpr Index rounds_between_looks = 4;
  for (Index round = 1;; ++round) {
    for_each_lane(exec, "spread priorities", A.rows, lanes,
                  [=] PLINTHOS_DEVICE(Index i, Group group) {
                    const bool is_open = is_undecided(nearby[i]);
                    const Priority highest = highest_near(group, g, i, is_open, state);
                    if (is_open && group.lane == 0) nearby[i] = highest;
                  });
    halo.update(exec, nearby);
    for_each_lane(exec, "choose roots", A.rows, lanes, [=] PLINTHOS_DEVICE(Index i, Group group) {
      const Priority own = state[i];
      const Priority highest = highest_near(group, g, i, is_undecided(own), nearby);
      if (!is_undecided(own) || group.lane > 0) return;
      if (highest == chosen) {
        state[i] = excluded;
      } else if (highest == own) {
        state[i] = chosen;
      } else if (round % rounds_between_looks == 0) {
        atomic_max(last_open, round);
      }
    });
    halo.update(exec, state);
    if (round % rounds_between_looks == 0 &&
        (round >= tune("MIS_ROUNDS", 64) || !A.comm().any(fetch(exec, last_open) == round))) {
      return states;
    }
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
