#include "preparation/node_recovery.hpp"

#include <algorithm>

#include "coarsening/aggregates.hpp"
#include "comm/sums.hpp"
#include "exec/primitives.hpp"
#include "preparation/block_size.hpp"
#include "sparse/fixed_rows.hpp"
#include "sparse/product.hpp"
#include "sparse/transpose.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Two coupled fields on a five-point stencil, less what the boundary takes.
constexpr double least_mean_length = 9;
constexpr int sampled_rows = 256;
constexpr Index longest_sampled_row = 48;
/// The inner unknowns of cubic scalar elements share patterns too, but in groups of several sizes,
/// the commonest of which has at most about half of them.
constexpr double least_common_share = 0.6;

/// The rows among whose columns are those with their pattern.
struct Groups {
  CsrView a;
  const std::uint64_t* hashes;  ///< of the patterns; extended
  Numbering global;

  PLINTHOS_INLINE bool is_member(Index i, Index k) const {
    return hashes[a.columns[k]] == hashes[i];
  }

  /// How many members of row i's group have a global number below the given one.
  PLINTHOS_INLINE int count_below(Index i, GlobalIndex number) const {
    int count = 0;
    for (Index k = a.begin(i); k < a.end(i); ++k)
      count += is_member(i, k) && global(a.columns[k]) < number ? 1 : 0;
    return count;
  }

  /// The global number of member m, in ascending order.
  PLINTHOS_INLINE GlobalIndex member(Index i, int m) const {
    GlobalIndex last = -1;
    for (; m >= 0; --m) {
      GlobalIndex next = INT64_MAX;
      for (Index k = a.begin(i); k < a.end(i); ++k) {
        if (is_member(i, k) && global(a.columns[k]) > last)
          next = smaller(next, global(a.columns[k]));
      }
      last = next;
    }
    return last;
  }
};

Array<std::uint64_t> hash_patterns(const Exec& exec, const Matrix& A) {
  Array<std::uint64_t> hashes(exec, A.halo->extended());
  for_each_lane(exec, "hash patterns", A.rows, lanes_for(A.rows, A.mean_length(), 8),
                [a = A.view(), global = A.halo->numbering(), hash = hashes.data()] PLINTHOS_DEVICE(
                    Index i, Group group) {
                  std::uint64_t sum = 0;
                  walk<8>(
                      group, a.begin(i), a.end(i), [&](Index k) { return a.columns[k]; },
                      [&](Index /*k*/, Index j) {
                        sum += std::uint64_t{scramble(global(j) + 1)} * (scramble(~global(j)) | 1U);
                      });
                  sum = group.sum(sum);
                  if (group.lane == 0) hash[i] = sum;
                });
  A.halo->update(exec, hashes.data());
  return hashes;
}

/// Collective: whether enough rows of a sample have a neighbour whose row starts and ends as their
/// own does. If not, the patterns need not be hashed.
bool may_have_groups(const Exec& exec, const Matrix& A) {
  const auto counts = reduce_over_ranks<Sum, 2>(
      exec, A.comm(), "sample twins", A.rows > 0 ? sampled_rows : 0,
      [a = A.view(), rows = A.rows] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(scramble(t) % rows);
        const auto may_be_twin = [&](Index k) {
          const Index j = a.columns[k];
          return j >= rows || (j != i && a.length(j) == a.length(i) &&
                               a.columns[a.begin(j)] == a.columns[a.begin(i)] &&
                               a.columns[a.end(j) - 1] == a.columns[a.end(i) - 1]);
        };
        bool has_twin = a.length(i) > longest_sampled_row;
        walk<8>(Alone{}, a.begin(i), has_twin ? 0 : a.end(i), may_be_twin,
                [&](Index /*k*/, bool is_twin) { has_twin = has_twin || is_twin; });
        return Values<2>{{1, has_twin ? 1.0 : 0.0}};
      });
  return counts.at[1] > least_common_share * counts.at[0];
}

/// The size of most groups in a sample, or 1.
int common_size(const Exec& exec, const Matrix& A, const Groups& groups) {
  const auto counts = reduce_over_ranks<Sum, largest_found_size + 1>(
      exec, A.comm(), "sample groups", A.rows > 0 ? sampled_rows : 0,
      [=, rows = A.rows] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(scramble(t) % rows);
        int size = 0;
        walk<8>(
            Alone{}, groups.a.begin(i), groups.a.end(i),
            [&](Index k) { return groups.is_member(i, k); },
            [&](Index /*k*/, bool is_member) { size += is_member ? 1 : 0; });
        Values<largest_found_size + 1> mine{{1}};
        PLINTHOS_UNROLL
        for (int s = 1; s <= largest_found_size; ++s) mine.at[s] = s == size ? 1 : 0;
        return mine;
      });
  const double* commonest = std::max_element(counts.at + 1, counts.at + largest_found_size + 1);
  return *commonest > least_common_share * counts.at[0] ? static_cast<int>(commonest - counts.at)
                                                        : 1;
}

struct Places {
  Array<GlobalIndex> roots;  ///< for each unknown, the one that stands for its node
  Array<Index> slots;        ///< extended
};

/// A group of several nodes has them one after another if its first unknowns are consecutive, and
/// else field by field.
Places place_unknowns(const Exec& exec, const Matrix& A, const Groups& groups, int size) {
  Places places{Array<GlobalIndex>(exec, A.rows), Array<Index>(exec, A.halo->extended())};
  for_each(exec, "place unknowns", A.rows,
           [=, total = A.partition.total(), root = places.roots.data(),
            slot = places.slots.data()] PLINTHOS_DEVICE(Index i) {
             root[i] = groups.global(i);
             slot[i] = 0;
             if (groups.a.find(i, i) < 0) return;
             const int members = groups.count_below(i, INT64_MAX);
             const int own = groups.count_below(i, groups.global(i));
             const int nodes = divide_up(members, size);
             const bool is_by_node =
                 nodes == 1 || groups.member(i, size - 1) == groups.member(i, 0) + size - 1;
             const int first = is_by_node ? own - own % size : own % nodes;
             const int step = is_by_node ? 1 : nodes;
             const int slots = smaller(size, divide_up(members - first, step));
             // Field by field, the first field's ranks would get every node. So each field stands
             // for an equal share of them.
             const GlobalIndex share = groups.member(i, first) * size * size / total;
             root[i] = groups.member(
                 i, first + step * static_cast<int>(smaller<GlobalIndex>(share, slots - 1)));
             slot[i] = (own - first) / step;
           });
  A.halo->update(exec, places.slots.data());
  return places;
}

bool is_balanced(const Exec& exec, const Matrix& A, const Index* slot) {
  const auto counts =
      reduce_over_ranks<Sum, 2>(exec, A.comm(), "sample balance", A.rows > 0 ? sampled_rows : 0,
                                [=, a = A.view(), rows = A.rows] PLINTHOS_DEVICE(Size t) {
                                  const auto i = static_cast<Index>(scramble(t) % rows);
                                  RowBalance balance;
                                  for (Index k = a.begin(i); k < a.end(i); ++k)
                                    balance.add(slot[a.columns[k]], a.values[k]);
                                  return Values<2>{{1, balance.holds(slot[i]) ? 1.0 : 0.0}};
                                });
  return counts.at[1] >= least_balanced_share * counts.at[0];
}

Matrix slot_matrix(const Exec& exec, const Matrix& A, const Places& places, int size) {
  Matrix Q =
      membership(exec, A, number_aggregates(exec, A.partition, places.roots, size * size), 1, size);
  for_each(exec, "slot matrix", Q.values.size(),
           [=, slot = places.slots.data(), value = Q.values.data()] PLINTHOS_DEVICE(Size t) {
             value[t] = slot[t / size] == t % size ? 1 : 0;
           });
  return Q;
}

void copy_strided(const Exec& exec, Size size, double* to, int to_stride, const double* from,
                  int from_stride) {
  for_each(exec, "copy column", size,
           [=] PLINTHOS_DEVICE(Size i) { to[i * to_stride] = from[i * from_stride]; });
}

Array<Index> zero_rows(const Exec& exec, const Array<double>& x) {
  return select(exec, static_cast<Index>(x.size()),
                [value = x.data()] PLINTHOS_DEVICE(Index i) { return value[i] == 0; });
}

}  // namespace

std::optional<RecoveredNodes> RecoveredNodes::find(const Exec& exec, const Problem& scalars) {
  const Phase phase(exec, "nodes");
  const Matrix& A = scalars.A;
  if (!A.comm().any(A.mean_length() >= least_mean_length) || !may_have_groups(exec, A)) return {};
  const Array<std::uint64_t> hashes = hash_patterns(exec, A);
  const Groups groups{A.view(), hashes.data(), A.halo->numbering()};
  const int size = common_size(exec, A, groups);
  if (size == 1) return {};
  const Places places = place_unknowns(exec, A, groups, size);
  if (!is_balanced(exec, A, places.slots.data())) return {};
  return RecoveredNodes(exec, slot_matrix(exec, A, places, size));
}

RecoveredNodes::RecoveredNodes(const Exec& exec, Matrix Q)
    : exec_(exec),
      Q_(std::move(Q)),
      Q_transposed_(transpose(exec, Q_)),
      scatter_(pack_plainly(exec, Q_)),
      gather_(pack_plainly(exec, Q_transposed_)) {
  reserve(1);
}

/// Qᵀ·rows, for a row-major array of `count` columns.
Array<double> RecoveredNodes::in_blocks(const double* rows, int count) const {
  const Size size = Q_transposed_.scalar_rows();
  Array<double> result(exec_, size * count);
  Array<double> column(exec_, Q_.rows);
  Array<double> moved(exec_, size);
  Q_.comm().checkpoint();
  for (int c = 0; c < count; ++c) {
    copy_strided(exec_, Q_.rows, column.data(), 1, rows + c, count);
    apply(exec_, gather_, column.data(), moved.data());
    copy_strided(exec_, size, result.data() + c, count, moved.data(), 1);
  }
  return result;
}

Problem RecoveredNodes::regroup(const Problem& scalars) const {
  const Phase phase(exec_, "nodes");
  Problem blocks;
  blocks.A = multiply(exec_, multiply(exec_, Q_transposed_, scalars.A), Q_);
  blocks.reference = in_blocks(scalars.reference.data(), 1);
  blocks.sign = scalars.sign;
  blocks.is_symmetric = scalars.is_symmetric;
  if (scalars.modes.are_given())
    blocks.modes = {scalars.modes.count,
                    in_blocks(scalars.modes.values.data(), scalars.modes.count)};
  // An empty slot is fixed too.
  Array<double> is_free(exec_, Q_.rows);
  combine(exec_, Q_.rows, is_free.data(), 1, scalars.reference.data());
  clear_fixed(exec_, scalars.fixed_rows, is_free.data());
  blocks.fixed_rows = zero_rows(exec_, in_blocks(is_free.data(), 1));
  return blocks;
}

void RecoveredNodes::reserve(int columns) {
  for (const PackedMatrix* matrix : {&scatter_, &gather_})
    matrix->halo->reserve(exec_, matrix->width * columns * Size{sizeof(double)});
  const Size size = Q_transposed_.scalar_rows() * columns;
  if (size <= r_.size()) return;
  z_ = Array<double>(exec_, size);
  r_ = Array<double>(exec_, size);
}

void RecoveredNodes::precondition(const LinearMap& M, const double* r, double* z, int columns) {
  apply(exec_, gather_, r, r_.data(), {}, columns);
  M(r_.data(), z_.data());
  apply(exec_, scatter_, z_.data(), z, {}, columns);
}

}  // namespace plinthos::PLINTHOS_BACKEND
