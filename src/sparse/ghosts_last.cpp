#include "sparse/ghosts_last.hpp"

#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Where the ghosts that a row starts with end, and where the owned columns after them do.
PLINTHOS_INLINE Pair<Index, Index> leading_runs(const CsrView& a, Index owned, Index i) {
  Index middle = a.begin(i);
  while (middle < a.end(i) && a.columns[middle] >= owned) ++middle;
  Index end = middle;
  while (middle > a.begin(i) && end < a.end(i) && a.columns[end] < owned) ++end;
  return {middle, end};
}

}  // namespace

Matrix with_ghosts_last(const Exec& exec, const Matrix& A) {
  const Neighbours& owners = A.halo->owners();
  if (owners.empty() || owners.front().rank > A.comm().rank()) return A.borrow();
  const CsrView a = A.view();
  const Index owned = A.halo->owned();
  const Array<Index> rows = select(exec, A.rows, [=] PLINTHOS_DEVICE(Index i) {
    const Pair<Index, Index> runs = leading_runs(a, owned, i);
    return runs.first < runs.second;
  });
  if (rows.empty()) return A.borrow();
  Matrix moved = A.with(A.same_pattern(exec, A.height, A.width));
  moved.columns = Array<Index>(exec, A.entries());
  copy_items(exec, moved.columns.data(), A.columns.data(), A.entries());
  copy_items(exec, moved.values.data(), A.values.data(), A.values.size());
  for_each_lane(exec, "move ghosts", static_cast<Index>(rows.size()),
                lanes_for(A.mean_length() * A.area(), 4),
                [=, area = A.area(), row = rows.data(), columns = moved.columns.data(),
                 values = moved.values.data()] PLINTHOS_DEVICE(Index r, Group group) {
                  const Index begin = a.begin(row[r]);
                  const Pair<Index, Index> runs = leading_runs(a, owned, row[r]);
                  for (Size e = Size{begin} * area + group.lane; e < Size{runs.second} * area;
                       e += group.size) {
                    const auto k = static_cast<Index>(e / area);
                    const Size place =
                        k + (k < runs.first ? runs.second - runs.first : begin - runs.first);
                    if (e % area == 0) columns[place] = a.columns[k];
                    values[place * area + e % area] = a.values[e];
                  }
                });
  return moved;
}

}  // namespace plinthos::PLINTHOS_BACKEND
