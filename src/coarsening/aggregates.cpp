#include "coarsening/aggregates.hpp"

#include "coarsening/independent_set.hpp"
#include "coarsening/tally.hpp"
#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// With fewer scalar nodes than this to a rank, a product on a coarse level takes less time than
/// the exchange before it. That is about 30 µs for a GPU, in which a core multiplies 500 rows.
constexpr GlobalIndex least_nodes_per_rank = is_gpu ? 65536 : 512;

/// A search for roots. Each of its rounds leaves about a third of the undecided nodes so.
struct RootSearch {
  Index least_degree;
  int rounds;
};

/// A node with no strong connection is never a root: it would stall the coarsening of a reservoir.
constexpr RootSearch first_pass{/*least_degree=*/1, /*rounds=*/6};
/// Among the leftovers, a root with one neighbour would only make the next level larger.
constexpr RootSearch second_pass{/*least_degree=*/2, /*rounds=*/3};

/// Roots are at most two connections from most nodes, and one more round reaches nearly all.
constexpr int joining_rounds = 3;
/// In the strong rounds, the share of its strongest connection along which a node may join.
constexpr double strong_share = 0.25;

/// Each chosen node becomes a root, and takes its free strong neighbours.
void take_neighbours(const Exec& exec, const Matrix& A, const Graph& strong,
                     const Array<Index>& chosen, Array<GlobalIndex>& roots) {
  for_each(exec, "take neighbours", A.rows,
           [g = strong.view(), global = A.halo->numbering(), is_chosen = chosen.data(),
            root = roots.data()] PLINTHOS_DEVICE(Index i) {
             if (root[i] >= 0) return;
             Index found = -1;
             const auto load = [=](Index k) {
               return is_chosen[g.neighbours[k]] != 0 ? g.neighbours[k] : -1;
             };
             walk<8>(Alone{}, g.begin(i), g.end(i), load,
                     [&](Index /*k*/, Index j) { found = larger(found, j); });
             if (is_chosen[i] != 0) found = i;
             if (found >= 0) root[i] = global(found);
           });
  A.halo->update(exec, roots.data());
}

/// Each free node joins the aggregate with the largest summed weight, counting weights of at least
/// `share` of its largest. In the last round, a coupled node that finds none becomes a root.
void join(const Exec& exec, const Matrix& A, const Strength& strength, double share, bool is_last,
          Array<GlobalIndex>& roots) {
  Array<GlobalIndex> joined(exec, roots.size());
  for_each(exec, "join", A.rows,
           [=, a = A.view(), first = A.partition.first(), w = strength.weights.data(),
            unit = strength.units.data(), largest = strength.largest.data(), root = roots.data(),
            next = joined.data()] PLINTHOS_DEVICE(Index i) {
             GlobalIndex found = root[i];
             if (found < 0 && largest[i] > 0) {
               const auto least = static_cast<float>(share * largest[i] / unit[i]);
               Tally<GlobalIndex, 6> tally;
               walk(
                   Alone{}, a.begin(i), a.end(i),
                   [=](Index k) { return pair_of(root[a.columns[k]], w[k]); },
                   [&](Index /*k*/, Pair<GlobalIndex, float> other) {
                     if (other.second > least && other.first >= 0)
                       tally.add(other.first, other.second);
                   });
               found = tally.take_heaviest().key;
               if (found < 0 && is_last) found = first + i;
             }
             next[i] = found;
           });
  roots = std::move(joined);
  A.halo->update(exec, roots.data());
}

}  // namespace

Aggregates number_aggregates(const Exec& exec, const Partition& nodes,
                             const Array<GlobalIndex>& roots, int area) {
  Array<Index> places(exec, Size{nodes.owned()} + 1);
  Index* place = places.data();
  for_each(exec, "flag roots", nodes.owned(),
           [=, root = roots.data(), first = nodes.first()] PLINTHOS_DEVICE(Index i) {
             place[i] = root[i] == first + i ? 1 : 0;
           });
  const Partition by_root(nodes.comm(), counts_to_offsets(exec, places));

  // A root's place is its aggregate's number on the root's rank.
  const Localized near_roots = localize(exec, nodes, roots);
  Array<GlobalIndex> root_numbers(exec, near_roots.halo->extended());
  GlobalIndex* root_number = root_numbers.data();
  for_each(
      exec, "number roots", nodes.owned(),
      [=, first = by_root.first()] PLINTHOS_DEVICE(Index i) { root_number[i] = first + place[i]; });
  near_roots.halo->update(exec, root_number);
  Array<GlobalIndex> numbers(exec, roots.size());
  for_each(exec, "number nodes", numbers.size(),
           [=, root = near_roots.indices.data(), number = numbers.data()] PLINTHOS_DEVICE(Size i) {
             number[i] = root[i] < 0 ? -1 : root_number[root[i]];
           });
  Localized local = localize(exec, by_root.gathered(least_nodes_per_rank / area), numbers);
  return {std::move(local.indices), std::move(local.halo)};
}

Aggregates aggregate(const Exec& exec, const Matrix& A, const Strength& strength,
                     const Graph& strong, const Coarsening& rules) {
  Array<GlobalIndex> roots(exec, A.halo->extended());
  exec.queue_fill(roots.data(), 0xff, roots.bytes());
  take_neighbours(exec, A, strong,
                  distance_two_independent_set(exec, A, strong, nullptr, first_pass.least_degree,
                                               first_pass.rounds),
                  roots);
  if (rules.has_second_pass) {
    take_neighbours(exec, A, strong,
                    distance_two_independent_set(exec, A, strong, roots.data(),
                                                 second_pass.least_degree, second_pass.rounds),
                    roots);
  }
  return complete_aggregates(exec, A, strength, std::move(roots), rules.strong_rounds,
                             joining_rounds, rules.joining_share);
}

Aggregates complete_aggregates(const Exec& exec, const Matrix& A, const Strength& strength,
                               Array<GlobalIndex> roots, int strong_rounds, int rounds,
                               double least_share) {
  for (int round = -strong_rounds; round < rounds; ++round) {
    join(exec, A, strength, tolerant(round < 0 ? strong_share : least_share), round + 1 == rounds,
         roots);
  }
  return number_aggregates(exec, A.partition, roots, A.area());
}

Aggregates extend_aggregates(const Exec& exec, const Aggregates& aggregates, const Halo& nodes) {
  Array<GlobalIndex> numbers(exec, nodes.extended());
  for_each(exec, "global aggregates", nodes.owned(),
           [local = aggregates.of_node.data(), global = aggregates.halo->numbering(),
            to = numbers.data()] PLINTHOS_DEVICE(Index i) {
             to[i] = local[i] < 0 ? -1 : global(local[i]);
           });
  nodes.update(exec, numbers.data());
  Localized local = localize(exec, aggregates.halo->partition(), numbers);
  return {std::move(local.indices), std::move(local.halo)};
}

Matrix membership(const Exec& exec, const Matrix& A, const Aggregates& aggregates, int height,
                  int width) {
  return {one_entry_per_row(exec, aggregates.of_node, A.rows, aggregates.halo->extended(), height,
                            width),
          A.partition, aggregates.halo};
}

}  // namespace plinthos::PLINTHOS_BACKEND
