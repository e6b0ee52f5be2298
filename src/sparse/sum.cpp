#include "sparse/sum.hpp"

#include "sparse/filter.hpp"
#include "sparse/remote_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A with its columns numbered for a halo that has all of its ghosts, and perhaps more.
Matrix for_halo(const Exec& exec, const Matrix& A, const SharedHalo& halo) {
  Matrix wider = A.borrow();
  wider.halo = halo;
  wider.column_count = halo->extended();
  if (halo->ghost_count() == A.halo->ghost_count()) return wider;
  wider.columns = Array<Index>(exec, A.entries());
  for_each(exec, "renumber ghosts", A.entries(),
           [from = A.columns.data(), old = A.halo->numbering(), now = halo->numbering(),
            ghosts = halo->ghost_count(), to = wider.columns.data()] PLINTHOS_DEVICE(Index k) {
             const Index j = from[k];
             to[k] = j < old.owned ? j : now.owned + lower_bound(now.ghosts, 0, ghosts, old(j));
           });
  return wider;
}

/// Writes factor·part into its places in the sum, among the entries of a disjoint `other`.
void merge_into(const Exec& exec, double factor, const Csr& part, const Csr& other, Csr& sum) {
  const int area = part.area();
  for_each_lane(exec, "merge rows", part.entries() > 0 ? part.rows : 0,
                lanes_for(part.mean_length() * area, 4),
                [=, a = part.view(), b = other.view(), columns = sum.columns.data(),
                 values = sum.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  const auto [begin, end] = b.span(i);
                  for (Index item = group.lane; item < a.length(i) * area; item += group.size) {
                    const Index k = a.begin(i) + item / area;
                    const Index place = k + lower_bound(b.columns, begin, end, a.columns[k]);
                    if (item % area == 0) columns[place] = a.columns[k];
                    values[Size{place} * area + item % area] = factor * a.block(k)[item % area];
                  }
                });
}

}  // namespace

Matrix add(const Exec& exec, double a, const Matrix& A, double b, const Matrix& B) {
  const SharedHalo halo = widened(exec, A.halo, B.halo->ghosts());
  const Matrix first = for_halo(exec, A, halo);
  const Matrix second = for_halo(exec, B, halo);
  const Matrix extra = filter(exec, second,
                              [in = first.view(), column = second.columns.data()] PLINTHOS_DEVICE(
                                  Index i, Index k) -> bool { return in.find(i, column[k]) < 0; });
  const Size entries = Size{first.entries()} + extra.entries();
  if (entries >= largest_index) throw_too_many_blocks();
  const int area = A.area();
  Matrix sum =
      first.with({A.rows, halo->extended(), A.height, A.width, Array<Index>(exec, Size{A.rows} + 1),
                  Array<Index>(exec, entries), Array<double>(exec, entries * area)});
  for_each(exec, "add offsets", A.rows + 1,
           [x = first.offsets.data(), y = extra.offsets.data(),
            to = sum.offsets.data()] PLINTHOS_DEVICE(Index i) { to[i] = x[i] + y[i]; });
  merge_into(exec, a, first, extra, sum);
  merge_into(exec, 0, extra, first, sum);
  for_each_lane(exec, "add entries", A.rows, second.row_lanes(),
                [=, more = second.view(), s = sum.view(),
                 values = sum.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  for (Index k = more.begin(i) + group.lane; k < more.end(i); k += group.size) {
                    double* to = values + Size{s.find(i, more.columns[k])} * area;
                    for (int e = 0; e < area; ++e) to[e] += b * more.block(k)[e];
                  }
                });
  return sum;
}

Matrix diagonal_matrix(const Exec& exec, const Partition& partition, Array<double> diagonal) {
  const Index rows = partition.owned();
  Csr local{rows,
            rows,
            1,
            1,
            Array<Index>(exec, Size{rows} + 1),
            Array<Index>(exec, rows),
            std::move(diagonal)};
  for_each(
      exec, "diagonal pattern", rows + 1,
      [=, offset = local.offsets.data(), column = local.columns.data()] PLINTHOS_DEVICE(Index i) {
        offset[i] = i;
        if (i < rows) column[i] = i;
      });
  return {std::move(local), partition, no_ghosts(partition)};
}

Array<double> mirror_blocks(const Exec& exec, const Matrix& A) {
  const Matrix extended = with_ghost_rows(exec, A, *A.halo);
  Array<double> blocks(exec, A.values.size());
  for_each_lane(exec, "mirror blocks", A.rows, lanes_for(A.mean_length(), 1),
                [a = A.view(), mirror = extended.view(), area = A.area(),
                 to = blocks.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  for (Index k = a.begin(i) + group.lane; k < a.end(i); k += group.size) {
                    const Index back = mirror.find(a.columns[k], i);
                    for (int e = 0; e < area; ++e)
                      to[Size{k} * area + e] = back < 0 ? 0 : mirror.block(back)[e];
                  }
                });
  return blocks;
}

}  // namespace plinthos::PLINTHOS_BACKEND
