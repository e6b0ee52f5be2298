#include "coarsening/embedded_space.hpp"
#include "comm/sums.hpp"
#include "exec/primitives.hpp"
#include "sparse/fixed_rows.hpp"
#include "sparse/product.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A node of a curved element may lie this far from its parents' midpoint, over their distance.
constexpr double largest_offset = 0.1;
/// Of two pairs with the same midpoint the nearer wins, so that a cell's centre follows its faces.
constexpr double nearness_bonus = 1e-3;
/// The centre of a hexahedron has 26 nodes around it.
constexpr int most_candidates = 32;
/// From the centre of a hexahedron to its faces, edges and vertices.
constexpr int generations = 3;
/// Half of the nodes of quadratic triangles are on edges even in a strip, and 7/8 of tetrahedra's.
constexpr double largest_vertex_share = 0.5;

/// A Bloom filter of a row's columns.
struct Signature {
  static constexpr int words = 8;
  std::uint32_t bits[words];

  PLINTHOS_INLINE bool may_include(const Signature& other) const {
    std::uint32_t missing = 0;
    PLINTHOS_UNROLL
    for (int w = 0; w < words; ++w) missing |= other.bits[w] & ~bits[w];
    return missing == 0;
  }
};

struct Patterns {
  Array<Signature> signatures;  ///< these two are extended
  Array<Index> lengths;
};

Patterns summarize_patterns(const Exec& exec, const Matrix& A) {
  Patterns patterns{Array<Signature>(exec, A.halo->extended()),
                    Array<Index>(exec, A.halo->extended())};
  for_each(exec, "pattern signatures", A.rows,
           [a = A.view(), global = A.halo->numbering(), signature = patterns.signatures.data(),
            length = patterns.lengths.data()] PLINTHOS_DEVICE(Index i) {
             Signature mine{};
             walk<8>(
                 Alone{}, a.begin(i), a.end(i), [&](Index k) { return a.columns[k]; },
                 [&](Index /*k*/, Index j) {
                   const std::uint32_t bit = scramble(global(j)) % (32 * Signature::words);
                   PLINTHOS_UNROLL
                   for (int w = 0; w < Signature::words; ++w)
                     mine.bits[w] |= bit / 32 == static_cast<unsigned>(w) ? 1U << bit % 32 : 0;
                 });
             signature[i] = mine;
             length[i] = a.length(i);
           });
  A.halo->update(exec, patterns.signatures.data());
  A.halo->update(exec, patterns.lengths.data());
  return patterns;
}

/// A vertex is both of its own.
using Parents = Pair<Index, Index>;

PLINTHOS_INLINE Parents best_pair(Index i, const Index* candidates, int count, const double* points,
                                  int dimension) {
  Parents best{i, i};
  double least_score = HUGE_VAL;
  for (int v = 0; v < count; ++v) {
    for (int w = v + 1; w < count; ++w) {
      double offset = 0;
      double distance = 0;
      for (int axis = 0; axis < dimension; ++axis) {
        const double first = points[Size{candidates[v]} * dimension + axis];
        const double second = points[Size{candidates[w]} * dimension + axis];
        offset += square((first + second) / 2 - points[Size{i} * dimension + axis]);
        distance += square(first - second);
      }
      if (distance == 0 || offset > square(largest_offset) * distance) continue;
      const double score = sqrt(offset) + nearness_bonus * sqrt(distance);
      if (score >= least_score) continue;
      least_score = score;
      best = {candidates[v], candidates[w]};
    }
  }
  return best;
}

// Parents have longer rows than their child, so no node descends from itself.
Array<Parents> find_parents(const Exec& exec, const Matrix& A, const Array<double>& owned_points,
                            int dimension) {
  const Patterns patterns = summarize_patterns(exec, A);
  const Array<double> points = extend(exec, *A.halo, owned_points, dimension);
  Array<Parents> parents(exec, A.rows);
  for_each(
      exec, "find parents", A.rows,
      [=, a = A.view(), signature = patterns.signatures.data(), length = patterns.lengths.data(),
       point = points.data(), to = parents.data()] PLINTHOS_DEVICE(Index i) {
        const Signature mine = signature[i];
        Index candidates[most_candidates];
        int count = 0;
        walk<8>(
            Alone{}, a.begin(i), a.end(i), [&](Index k) { return length[a.columns[k]]; },
            [&](Index k, Index theirs) {
              if (theirs > a.length(i) && count < most_candidates &&
                  signature[a.columns[k]].may_include(mine))
                candidates[count++] = a.columns[k];
            });
        to[i] = best_pair(i, candidates, count, point, dimension);
      });
  return parents;
}

/// ½ for each parent, and 1 for a vertex.
Matrix parent_average(const Exec& exec, const Matrix& A, const Parents* parents) {
  Csr H{A.rows, A.column_count, 1, 1, Array<Index>(exec, Size{A.rows} + 1), {}, {}};
  Index* offset = H.offsets.data();
  for_each(exec, "count", A.rows,
           [=] PLINTHOS_DEVICE(Index i) { offset[i] = parents[i].first == i ? 1 : 2; });
  H.columns = Array<Index>(exec, counts_to_offsets(exec, H.offsets));
  H.values = Array<double>(exec, H.entries());
  for_each(exec, "parent average", A.rows,
           [=, column = H.columns.data(), value = H.values.data()] PLINTHOS_DEVICE(Index i) {
             const Index last = offset[i + 1] - 1;
             column[offset[i]] = parents[i].first;
             column[last] = parents[i].second;
             value[offset[i]] = value[last] = last == offset[i] ? 1 : 0.5;
           });
  return A.with(std::move(H));
}

/// The columns of the identity that belong to the vertices.
Matrix vertex_columns(const Exec& exec, const Matrix& A, const Array<Index>& vertices,
                      const Partition& partition) {
  Array<Index> numbers(exec, A.rows);
  exec.queue_fill(numbers.data(), 0xff, numbers.bytes());

  for_each(exec, "number vertices", partition.owned(),
           [vertex = vertices.data(), number = numbers.data()] PLINTHOS_DEVICE(Index k) {
             number[vertex[k]] = k;
           });
  Csr T = one_entry_per_row(exec, numbers, A.rows, partition.owned(), 1, 1);
  for_each(exec, "ones", T.entries(),
           [value = T.values.data()] PLINTHOS_DEVICE(Index k) { value[k] = 1; });
  return {std::move(T), A.partition, no_ghosts(partition)};
}

Modes modes_at(const Exec& exec, const Modes& modes, int size, const Array<Index>& vertices) {
  const int area = size * modes.count;
  Modes coarse{modes.count, Array<double>(exec, vertices.size() * area)};
  for_each(exec, "vertex modes", coarse.values.size(),
           [=, vertex = vertices.data(), from = modes.values.data(),
            to = coarse.values.data()] PLINTHOS_DEVICE(Size t) {
             to[t] = from[Size{vertex[t / area]} * area + t % area];
           });
  return coarse;
}

}  // namespace

std::optional<EmbeddedSpace> find_vertex_space(const Exec& exec, const Problem& problem) {
  const Phase phase(exec, "vertex space");
  const Matrix& A = problem.A;
  const Array<Parents> parents =
      find_parents(exec, A, problem.modes.values, A.height * problem.modes.count);
  const Array<Index> vertices =
      select(exec, A.rows,
             [parent = parents.data()] PLINTHOS_DEVICE(Index i) { return parent[i].first == i; });
  const Partition partition(A.comm(), static_cast<Index>(vertices.size()));
  if (static_cast<double>(partition.total()) >=
      largest_vertex_share * static_cast<double>(A.partition.total()))
    return {};
  const Matrix H = parent_average(exec, A, parents.data());
  Matrix P = vertex_columns(exec, A, vertices, partition);
  for (int generation = 0; generation < generations; ++generation) P = multiply(exec, H, P);
  P = times_identity(exec, std::move(P), A.height);
  clear_rows(exec, problem.fixed_rows, P);
  return EmbeddedSpace{std::move(P), modes_at(exec, problem.modes, A.height, vertices)};
}

}  // namespace plinthos::PLINTHOS_BACKEND
