#include "smoothers/schwarz.hpp"

#include <algorithm>

#include "coarsening/near_nullspace.hpp"
#include "coarsening/pairwise.hpp"
#include "comm/sums.hpp"
#include "sparse/dense.hpp"
#include "sparse/filter.hpp"
#include "sparse/pattern.hpp"
#include "sparse/product.hpp"
#include "sparse/regroup.hpp"
#include "sparse/remote_rows.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The patches that hold this rank's nodes, some of which other ranks have too.
struct PatchSet {
  Matrix owners;  ///< for each node, its patch
  Matrix nodes;   ///< for each of those patches, its nodes with the overlap
  Index largest = 0;
};

/// For each node its neighbours and itself, or itself alone if those are more than `most`.
Matrix neighbourhoods(const Exec& exec, const Matrix& norms, Index most) {
  const Matrix whole = ungroup(exec, norms, true);
  return filter(exec, whole, [=, a = whole.view()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
    return a.length(i) <= most || a.columns[k] == i;
  });
}

PatchSet make_patches(const Exec& exec, const Matrix& near, const Aggregates& aggregates) {
  PatchSet patches{fit_near_nullspace(exec, near, aggregates, {}).T, {}, 0};
  patches.nodes = multiply(exec, transpose(exec, patches.owners), near);
  if (aggregates.halo->is_shared())
    patches.nodes = with_ghost_rows(exec, patches.nodes, *aggregates.halo);
  const auto largest = reduce_over_ranks<Largest, 1>(
      exec, near.comm(), "largest patch", patches.nodes.rows,
      [p = patches.nodes.view()] PLINTHOS_DEVICE(Size k) {
        return Values<1>{{static_cast<double>(p.length(static_cast<Index>(k)))}};
      });
  patches.largest = static_cast<Index>(largest.at[0]);
  return patches;
}

/// Doubles the aggregates for as long as no patch has more than `most` nodes.
PatchSet grow_patches(const Exec& exec, const Matrix& A, Index most) {
  const Matrix norms = block_norms(exec, A);
  const Matrix near = neighbourhoods(exec, norms, most);
  Aggregates alone{Array<Index>(exec, A.halo->extended()), A.halo};
  for_each(exec, "number", A.halo->extended(),
           [to = alone.of_node.data()] PLINTHOS_DEVICE(Index i) { to[i] = i; });
  PatchSet patches = make_patches(exec, near, alone);
  Pairing pairing(exec, norms, two_way_strength(exec, norms), true);
  for (GlobalIndex count = A.partition.total();;) {
    pairing.merge();
    const Aggregates aggregates = pairing.aggregates();
    PatchSet grown = make_patches(exec, near, aggregates);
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
    bool is_needed = false;
    for (Index k = 0; k < patches.length(patch); ++k)
      is_needed = is_needed || (node[k] < of_rows.owned && owner[node[k]] == patch);
    if (!is_needed) return;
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

Matrix patch_inverses(const Exec& exec, const Matrix& A, const PatchSet& patches) {
  const Halo& halo = *patches.nodes.halo;
  Matrix inverse{product_pattern(exec, patches.owners, patches.nodes), A.partition,
                 patches.nodes.halo};
  inverse.height = inverse.width = A.height;
  inverse.values = Array<double>(exec, Size{inverse.entries()} * A.area());
  const Matrix extended = with_ghost_rows(exec, A, halo);
  const PatchSolver solver{extended.view(),    halo.numbering(),     extended.halo->numbering(),
                           halo.ghost_count(), patches.nodes.view(), patches.owners.columns.data(),
                           inverse.view(),     inverse.values.data()};
  const Size n = Size{patches.largest} * A.height;
  const Size share = 2 * n * n + 4 * n + 1;
  const auto batch = static_cast<Index>(
      smaller<Size>(patches.nodes.rows, (is_gpu ? 1 << 26 : 1 << 21) / share + 1));
  Array<double> workspace(exec, batch * share);
  Array<int> pairs(exec, batch * 2 * n);
  for (Index first = 0; first < patches.nodes.rows; first += batch) {
    for_each_team(exec, "invert patches", smaller(batch, patches.nodes.rows - first),
                  static_cast<int>(n * n / 32), 0,
                  [=, work = workspace.data(), pair = pairs.data()] PLINTHOS_DEVICE(
                      Index k, Team team, void*) {
                    solver(team, first + k, work + k * share, pair + k * 2 * n);
                  });
  }
  return inverse;
}

/// Inverting patches of n unknowns costs about n² operations for each unknown of the matrix.
constexpr double operations_per_rank = 2e9;
constexpr double smallest_patch = 48;
constexpr double largest_patch = 500;

/// That holds while a patch is mostly its own nodes. Where rows are long it is mostly overlap, and
/// may cost up to this many times as much before the patches are made smaller.
constexpr double most_overlap_cost = 8;

PatchSet affordable_patches(const Exec& exec, const Matrix& A) {
  const double unknowns = static_cast<double>(A.global_unknowns() + 1) / A.comm().size();
  const double limit =
      std::clamp(std::sqrt(operations_per_rank / unknowns), smallest_patch, largest_patch);
  for (Index most = larger(static_cast<Index>(limit / A.height), 1);; most = most * 2 / 3) {
    PatchSet patches = grow_patches(exec, A, most);
    const auto operations = reduce_over_ranks<Sum, 1>(
        exec, A.comm(), "patch operations", patches.nodes.rows,
        [p = patches.nodes.view(), height = A.height] PLINTHOS_DEVICE(Size k) {
          const double size = p.length(static_cast<Index>(k)) * height;
          return Values<1>{{size * size * size}};
        });
    if (most == 1 ||
        operations.at[0] / A.comm().size() <= most_overlap_cost * square(limit) * unknowns)
      return patches;
  }
}

class Schwarz : public Preconditioner {
 public:
  Schwarz(const Exec& exec, const Matrix& A) : exec_(exec) {
    const Phase phase(exec, "schwarz");
    inverse_ = patch_inverses(exec, A, affordable_patches(exec, A));
    packed_ = pack_plainly(exec, inverse_);
    traits_.name = "Schwarz";
    traits_.levels = {summarize(A)};
  }

  void improve(ConstVector b, Iterate& iterate) override { apply(exec_, packed_, b, iterate.x); }

 private:
  const Exec& exec_;
  Matrix inverse_;  ///< each row comes from the inverse of its own patch
  PackedMatrix packed_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_schwarz(const Exec& exec, const Matrix& A) {
  return std::make_unique<Schwarz>(exec, A);
}

}  // namespace plinthos::PLINTHOS_BACKEND
