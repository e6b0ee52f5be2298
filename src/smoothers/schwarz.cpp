#include "smoothers/schwarz.hpp"

#include <algorithm>

#include "coarsening/pairwise.hpp"
#include "comm/sums.hpp"

#include "sparse/dense.hpp"
#include "sparse/filter.hpp"
#include "sparse/pattern.hpp"
#include "sparse/remote_rows.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Patterns on this rank.
struct Patches {
  Csr owners;  ///< for each node, its patch
  Csr nodes;   ///< for each patch, its nodes with the overlap, ghosts among them
  Index largest = 0;
};

/// For each node itself and its neighbours, or itself alone if those are more than `most`.
Csr neighbourhoods(const Exec& exec, const Matrix& A, Index most) {
  Csr near{A.rows, A.column_count, 1, 1, Array<Index>(exec, Size{A.rows} + 1), {}, {}};
  const CsrView a = A.view();
  Index* offset = near.offsets.data();
  for_each(exec, "count", A.rows, [=] PLINTHOS_DEVICE(Index i) {
    offset[i] = 1 + (a.length(i) > most ? 0 : a.length(i));
  });
  near.columns = Array<Index>(exec, counts_to_offsets(exec, near.offsets));
  for_each(exec, "neighbourhoods", A.rows,
           [=, column = near.columns.data()] PLINTHOS_DEVICE(Index i) {
             column[offset[i]] = i;
             for (Index e = 1; e < offset[i + 1] - offset[i]; ++e)
               column[offset[i] + e] = a.columns[a.begin(i) + e - 1];
           });
  return near;
}

Patches make_patches(const Exec& exec, const Matrix& A, const Csr& near,
                     const Array<Index>& patch_of_node, Index count) {
  Patches patches{one_entry_per_row(exec, patch_of_node, A.rows, count, 1, 1), {}, 0};
  set_zero(exec, patches.owners.values.data(), patches.owners.values.size());
  patches.nodes = product_pattern(exec, transpose_local(exec, patches.owners, count), near);
  const auto largest = reduce_over_ranks<Largest, 1>(
      exec, A.comm(), "largest patch", count, [p = patches.nodes.view()] PLINTHOS_DEVICE(Size k) {
        return Values<1>{{static_cast<double>(p.length(static_cast<Index>(k)))}};
      });
  patches.largest = static_cast<Index>(largest.at[0]);
  return patches;
}

/// Doubles the aggregates for as long as no patch has more than `most` nodes.
Patches grow_patches(const Exec& exec, const Matrix& A, Index most) {
  const Csr near = neighbourhoods(exec, A, most - 1);
  Array<Index> alone(exec, A.rows);
  for_each(exec, "number", A.rows, [to = alone.data()] PLINTHOS_DEVICE(Index i) { to[i] = i; });
  Patches patches = make_patches(exec, A, near, alone, A.rows);
  const Matrix norms = block_norms(exec, A);
  Pairing pairing(exec, norms, two_way_couplings(exec, norms), true);
  for (GlobalIndex count = A.partition.total();;) {
    pairing.merge();
    const Aggregates aggregates = pairing.aggregates();
    Patches grown = make_patches(exec, A, near, aggregates.of_node, aggregates.halo->extended());
    if (grown.largest > most || aggregates.total() == count) return patches;
    patches = std::move(grown);
    count = aggregates.total();
  }
}

/// One patch's dense problem, in a team's share of the workspace.
struct PatchSolver {
  CsrView a;          ///< with a row for each ghost too
  Numbering of_rows;  ///< and of the patches' nodes
  Numbering of_columns;
  Index ghosts;
  CsrView patches;
  const Index* owner;
  CsrView inverse;
  double* inverse_values;

  /// The place of one of a's columns among the patch's nodes, or −1.
  PLINTHOS_INLINE Index place_in(Index patch, Index column) const {
    if (column >= of_rows.owned) {
      const GlobalIndex global = of_columns(column);
      const Index ghost = lower_bound(of_rows.ghosts, 0, ghosts, global);
      if (ghost == ghosts || of_rows.ghosts[ghost] != global) return -1;
      column = of_rows.owned + ghost;
    }
    const Index entry = patches.find(patch, column);
    return entry < 0 ? -1 : entry - patches.begin(patch);
  }

  PLINTHOS_INLINE void operator()(const Team& team, Index patch, double* work, int* pairs) const {
    const int size = a.height;
    const Index* node = patches.columns + patches.begin(patch);
    const int n = patches.length(patch) * size;
    double* dense = work;
    double* inverted = work + n * n;
    for (int e = team.lane; e < n * n; e += team.size) dense[e] = 0;
    team.sync();
    for (int r = team.lane; r < n; r += team.size) {
      for (Index k = a.begin(node[r / size]); k < a.end(node[r / size]); ++k) {
        const Index place = place_in(patch, a.columns[k]);
        for (int c = 0; c < size && place >= 0; ++c)
          dense[r * n + place * size + c] = a.block(k)[r % size * size + c];
      }
    }
    team.sync();
    equilibrate_and_invert(team, n, 10, 0, dense, inverted, inverted + n * n, pairs);
    team.sync();
    for (int e = team.lane; e < n * n; e += team.size) {
      const int r = e / n;
      const int c = e % n;
      const Index i = node[r / size];
      if (i >= of_rows.owned || owner[i] != patch) continue;
      inverse_values[(Size{inverse.begin(i) + c / size} * size + r % size) * size + c % size] =
          inverted[e];
    }
  }
};

Matrix patch_inverses(const Exec& exec, const Matrix& A, const Patches& patches) {
  Matrix inverse = A.with(product_pattern(exec, patches.owners, patches.nodes));
  inverse.height = inverse.width = A.height;
  inverse.values = Array<double>(exec, Size{inverse.entries()} * A.area());
  const Matrix extended = with_ghost_rows(exec, A, *A.halo);
  const PatchSolver solver{
      extended.view(),       A.halo->numbering(),  extended.halo->numbering(),
      A.halo->ghost_count(), patches.nodes.view(), patches.owners.columns.data(),
      inverse.view(),        inverse.values.data()};
  const Size n = Size{patches.largest} * A.height;
  const Size share = 2 * n * n + 4 * n + 1;
  const auto batch = static_cast<Index>(
      smaller<Size>(patches.nodes.rows, (is_gpu ? 1 << 26 : 1 << 21) / share + 1));
  Array<double> workspace(exec, batch * share);
  Array<int> pairs(exec, batch * 2 * n);
  for (Index first = 0; first < patches.nodes.rows; first += batch) {
    for_each_team(
        exec, "invert patches", smaller(batch, patches.nodes.rows - first),
        static_cast<int>(n * n / 32),
        [=, work = workspace.data(), pair = pairs.data()] PLINTHOS_DEVICE(Index k, Team team) {
          solver(team, first + k, work + k * share, pair + k * 2 * n);
        });
  }
  return inverse;
}

}  // namespace

Schwarz::Schwarz(const Exec& exec, const Matrix& A) : exec_(exec) {
  const Phase phase(exec, "schwarz");
  const double unknowns = static_cast<double>(A.global_unknowns() + 1) / A.comm().size();
  const double limit = std::clamp(std::sqrt(2e9 / unknowns), 48.0, 500.0);
  inverse_ = patch_inverses(exec, A,
                            grow_patches(exec, A, larger(static_cast<Index>(limit / A.height), 1)));
  packed_ = pack(exec, inverse_, Storage::fp64, {}, {StorageFormat::csr, StorageFormat::csr});
  description_ = {"Schwarz", Storage::fp64, {summarize(A)}};
}

}  // namespace plinthos::PLINTHOS_BACKEND
