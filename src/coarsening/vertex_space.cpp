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
/// An edge has its two ends, and on a boundary a few more. With more than this a node is on a face.
constexpr int most_candidates_of_an_edge = 6;
/// From the centre of a hexahedron to its faces, edges and vertices.
constexpr int generations = 3;
/// Half of the nodes of quadratic triangles are on edges even in a strip, and 7/8 of tetrahedra's.
constexpr double largest_vertex_share = 0.5;

/// A parent's row is at least 1.59 times as long as its child's, as among serendipity elements,
/// unless a boundary cuts it short. Of linear elements, far fewer nodes have two such neighbours.
constexpr double least_parent_length = 1.2;
constexpr double least_child_share = 0.4;
/// Quadratic hexahedra have a mean of 64 entries in a row, and cubic ones 125.
constexpr double longest_mean_row = 70;

/// Collective: a look at a few rows, which spares other matrices the search.
bool may_be_quadratic(const Exec& exec, const Matrix& A) {
  constexpr int samples = 1024;
  constexpr Index most_entries = 128;
  enum Total { rows, entries, children, totals };
  const auto sums = reduce_over_ranks<Sum, totals>(
      exec, A.comm(), "sample row lengths", A.rows > 0 ? samples : 0,
      [a = A.view(), owned = A.rows] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(scramble(t) % owned);
        const Index length = smaller(a.length(i), most_entries);
        int parents = 0;  // a ghost may be one
        walk<8>(
            Alone{}, a.begin(i), a.begin(i) + length,
            [&](Index k) { return a.columns[k] < owned ? a.length(a.columns[k]) : largest_index; },
            [&](Index /*k*/, Index theirs) {
              parents += theirs > least_parent_length * length ? 1 : 0;
            });
        const auto weight = static_cast<double>(owned);
        return Values<totals>{{weight, weight * length, parents >= 2 ? weight : 0}};
      });
  return sums.at[entries] <= longest_mean_row * sums.at[rows] &&
         sums.at[children] >= least_child_share * sums.at[rows];
}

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

PLINTHOS_INLINE Parents best_pair(Index i, const Index* entries, int count, const CsrView& a,
                                  const double* points, int dimension) {
  Parents best{i, i};
  double least_score = HUGE_VAL;
  for (int v = 0; v < count; ++v) {
    for (int w = v + 1; w < count; ++w) {
      double offset = 0;
      double distance = 0;
      for (int axis = 0; axis < dimension; ++axis) {
        const double first = points[Size{a.columns[entries[v]]} * dimension + axis];
        const double second = points[Size{a.columns[entries[w]]} * dimension + axis];
        offset += square((first + second) / 2 - points[Size{i} * dimension + axis]);
        distance += square(first - second);
      }
      if (distance == 0 || offset > square(largest_offset) * distance) continue;
      const double score = sqrt(offset) + nearness_bonus * sqrt(distance);
      if (score >= least_score) continue;
      least_score = score;
      best = {a.columns[entries[v]], a.columns[entries[w]]};
    }
  }
  return best;
}

/// The two to which a scalar node is coupled most strongly, as one on an edge is to its ends.
PLINTHOS_INLINE Parents strongest_pair(Index i, const Index* entries, int count, const CsrView& a,
                                       int sign) {
  Candidate first{0, -1};
  Candidate second = first;
  for (int v = 0; v < count && count <= most_candidates_of_an_edge; ++v) {
    const Candidate next{-sign * a.values[entries[v]], entries[v]};
    second = second.best_of(next.value > first.value ? first : next);
    first = next.value > first.value ? next : first;
  }
  if (second.position < 0) return {i, i};
  return {a.columns[smaller(first.position, second.position)],
          a.columns[larger(first.position, second.position)]};
}

// Parents have longer rows than their child, so no node descends from itself.
Array<Parents> find_parents(const Exec& exec, const Problem& problem, const Points& owned) {
  const Matrix& A = problem.A;
  const int dimension = owned.dimension;
  const Patterns patterns = summarize_patterns(exec, A);
  const Array<double> points =
      dimension > 0 ? extend(exec, *A.halo, owned.values, dimension) : Array<double>();
  Array<Parents> parents(exec, A.rows);
  for_each(
      exec, "find parents", A.rows,
      [=, a = A.view(), signature = patterns.signatures.data(), length = patterns.lengths.data(),
       point = points.data(), sign = problem.sign, to = parents.data()] PLINTHOS_DEVICE(Index i) {
        const Signature mine = signature[i];
        Index candidates[most_candidates];  // their entries
        int count = 0;
        bool has_twin = false;
        walk<8>(
            Alone{}, a.begin(i), a.end(i), [&](Index k) { return length[a.columns[k]]; },
            [&](Index k, Index theirs) {
              if (theirs < a.length(i) || a.columns[k] == i ||
                  !signature[a.columns[k]].may_include(mine))
                return;
              has_twin = has_twin || theirs == a.length(i);
              if (theirs > a.length(i) && count < most_candidates) candidates[count++] = k;
            });
        // Twins, with one pattern, share an edge of a cubic element, and so are not at its middle.
        to[i] = dimension > 0 ? best_pair(i, candidates, count, a, point, dimension)
                              : strongest_pair(i, candidates, has_twin ? 0 : count, a, sign);
      });
  return parents;
}

/// Collective.
bool has_grandparents(const Exec& exec, const Matrix& A, const Array<Parents>& parents) {
  Array<Index> flags(exec, A.halo->extended());
  Index* is_child = flags.data();
  const Parents* parent = parents.data();
  for_each(exec, "flag children", A.rows,
           [=] PLINTHOS_DEVICE(Index i) { is_child[i] = parent[i].first != i ? 1 : 0; });
  A.halo->update(exec, is_child);
  return A.comm().any(find_first(exec, A.rows, [=] PLINTHOS_DEVICE(Size i) {
                        return is_child[i] != 0 &&
                               is_child[parent[i].first] + is_child[parent[i].second] > 0;
                      }) >= 0);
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
  return find_vertex_space(exec, problem,
                           {problem.A.height * problem.modes.count, problem.modes.values.borrow()});
}

std::optional<EmbeddedSpace> find_vertex_space(const Exec& exec, const Problem& problem,
                                               const Points& points) {
  const Phase phase(exec, "vertex space");
  const Matrix& A = problem.A;
  if (!may_be_quadratic(exec, A)) return {};
  const Array<Parents> parents = find_parents(exec, problem, points);
  const Array<Index> vertices =
      select(exec, A.rows,
             [parent = parents.data()] PLINTHOS_DEVICE(Index i) { return parent[i].first == i; });
  const Partition partition(A.comm(), static_cast<Index>(vertices.size()));
  if (static_cast<double>(partition.total()) >=
      largest_vertex_share * static_cast<double>(A.partition.total()))
    return {};
  const Matrix H = parent_average(exec, A, parents.data());
  Matrix P = vertex_columns(exec, A, vertices, partition);
  const int needed = has_grandparents(exec, A, parents) ? generations : 1;
  for (int generation = 0; generation < needed; ++generation) P = multiply(exec, H, P);
  if (A.height > 1) P = times_identity(exec, std::move(P), A.height);
  clear_rows(exec, problem.fixed_rows, P);
  return EmbeddedSpace{std::move(P), modes_at(exec, problem.modes, A.height, vertices)};
}

}  // namespace plinthos::PLINTHOS_BACKEND
