// Each round takes the highest state within one edge of each node. A node whose priority is the
// highest at all its neighbours is chosen, and excludes this rank's nodes within two edges. Nodes
// of other ranks learn of it from its state, which is higher than any priority.
#include "coarsening/independent_set.hpp"

#include <cstdint>

#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Any state between these two is the priority of an undecided node.
using State = std::uint32_t;
constexpr State excluded = 0;
constexpr State chosen = UINT32_MAX;

constexpr bool is_undecided(State state) {
  return state != excluded && state != chosen;
}

/// Nodes with more strong edges go first, which keeps roots away from ragged borders.
constexpr State priority_of(Index degree, GlobalIndex node) {
  return static_cast<State>(smaller(degree, 62)) << 26U | scramble(node) >> 6U;
}

/// A listener cannot be chosen in this round, but looks for roots of other ranks.
enum Flag : Index { plain = 0, root = 1, candidate = 2, listener = 3 };

struct Search {
  Graph::View graph;
  Index owned;
  const GlobalIndex* labels;
  State* states;
  State* nearby;  ///< the highest state within one edge; final once it is not undecided
  Index* flags;
  bool is_distributed;

  PLINTHOS_INLINE bool is_free(Index i) const { return labels == nullptr || labels[i] < 0; }

  /// The highest of the values at i and its neighbours, which it reads only if `is_needed`.
  PLINTHOS_INLINE State highest_near(const Group& group, Index i, bool is_needed,
                                     const State* values) const {
    State highest = excluded;
    if (is_needed) {
      highest = values[i];
      walk<8>(
          group, graph.begin(i), graph.end(i), [&](Index k) { return values[graph.neighbours[k]]; },
          [&](Index /*k*/, State value) { highest = larger(highest, value); });
    }
    return group.max(highest);
  }

  PLINTHOS_INLINE void spread(const Group& group, Index i) const {
    const bool is_open = is_undecided(nearby[i]);
    const State highest = highest_near(group, i, is_open, states);
    if (!is_open || group.lane > 0) return;
    nearby[i] = highest;
    if (is_undecided(states[i]) && (is_distributed || highest == states[i]))
      flags[i] = highest == states[i] ? candidate : listener;
  }

  // The states are only written here, and only to `excluded`, so the order does not matter.
  PLINTHOS_INLINE void choose(const Group& group, Index i) const {
    const Index flag = flags[i];
    const State highest = highest_near(group, i, flag >= candidate, nearby);
    if (flag < candidate) return;
    const bool is_root = flag == candidate && highest == nearby[i];
    if (group.lane == 0) flags[i] = is_root ? root : plain;
    if (is_root || highest == chosen) states[i] = excluded;
    if (!is_root) return;
    const auto neighbours_of = [&](Index k) {
      const Index j = graph.neighbours[k];
      return j < owned && is_free(j) ? pair_of(graph.begin(j), graph.end(j)) : Pair<Index, Index>{};
    };
    walk(group, graph.begin(i), graph.end(i), neighbours_of, [&](Index k, Pair<Index, Index> span) {
      states[graph.neighbours[k]] = excluded;
      walk<8>(
          Alone{}, span.first, span.second, [&](Index e) { return graph.neighbours[e]; },
          [&](Index /*e*/, Index j) { states[j] = excluded; });
    });
  }
};

}  // namespace

Array<Index> distance_two_independent_set(const Exec& exec, const Matrix& A, const Graph& graph,
                                          const GlobalIndex* labels, Index least_degree,
                                          int rounds) {
  const Halo& halo = *A.halo;
  Array<State> states(exec, halo.extended());
  Array<State> nearby(exec, halo.extended());
  Array<Index> flags(exec, halo.extended());
  const bool is_distributed = halo.is_shared();
  const Search search{graph.view(),  A.rows,       labels,        states.data(),
                      nearby.data(), flags.data(), is_distributed};
  const int lanes = lanes_for(A.rows, A.mean_length(), 64);

  for_each(exec, "priorities", A.rows,
           [=, first = halo.partition().first()] PLINTHOS_DEVICE(Index i) {
             const Graph::View& g = search.graph;
             Index degree = search.is_free(i) ? g.degrees[i] : 0;
             if (labels != nullptr && degree > 0) {
               walk<8>(
                   Alone{}, g.begin(i), g.end(i),
                   [&](Index k) { return search.is_free(g.neighbours[k]); },
                   [&](Index /*k*/, bool is_free) { degree -= is_free ? 0 : 1; });
             }
             search.states[i] = degree >= least_degree ? priority_of(degree, first + i) : excluded;
             search.nearby[i] = search.is_free(i) ? 1 : excluded;
             search.flags[i] = plain;
           });

  // News takes longer across ranks.
  for (int round = 0; round < rounds + (is_distributed ? 2 : 0); ++round) {
    halo.update(exec, search.states);
    for_each_lane(exec, "spread priorities", A.rows, lanes,
                  [=] PLINTHOS_DEVICE(Index i, Group group) { search.spread(group, i); });
    halo.update(exec, search.nearby);
    for_each_lane(exec, "choose roots", A.rows, std::max(lanes, lanes_for(A.mean_length(), 12)),
                  [=] PLINTHOS_DEVICE(Index i, Group group) { search.choose(group, i); });
    for_each(exec, "announce roots", is_distributed ? A.rows : 0, [=] PLINTHOS_DEVICE(Index i) {
      if (search.flags[i] == root) search.states[i] = chosen;
    });
  }
  halo.update(exec, search.flags);
  return flags;
}

}  // namespace plinthos::PLINTHOS_BACKEND
