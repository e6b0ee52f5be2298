#include "sparse/filter.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Csr select_entries(const Exec& exec, const Csr& A, const Array<Index>& entries) {
  const auto count = static_cast<Index>(entries.size());
  const int area = A.area();
  Csr part{A.rows,
           A.column_count,
           A.height,
           A.width,
           Array<Index>(exec, Size{A.rows} + 1),
           Array<Index>(exec, count),
           Array<double>(exec, Size{count} * area)};
  const CsrView a = A.view();
  const Index* entry = entries.data();
  for_each(exec, "find offsets", A.rows + 1,
           [=, offset = part.offsets.data()] PLINTHOS_DEVICE(Index i) {
             offset[i] = lower_bound(entry, 0, count, a.offsets[i]);
           });
  for_each_lane(exec, "select entries", count, lanes_for(area, 2),
                [=, columns = part.columns.data(), values = part.values.data()] PLINTHOS_DEVICE(
                    Index k, Group group) {
                  if (group.lane == 0) columns[k] = a.columns[entry[k]];
                  for (int e = group.lane; e < area; e += group.size)
                    values[Size{k} * area + e] = a.block(entry[k])[e];
                });
  return part;
}

Array<Index> entry_rows(const Exec& exec, const Csr& A) {
  Array<Index> rows(exec, A.entries());
  for_each_lane(exec, "entry rows", A.rows, A.row_lanes(),
                [a = A.view(), row = rows.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  const Index end = a.end(i);
                  for (Index k = a.begin(i) + group.lane; k < end; k += group.size) row[k] = i;
                });
  return rows;
}

}  // namespace plinthos::PLINTHOS_BACKEND
