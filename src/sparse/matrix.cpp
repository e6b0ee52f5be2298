#include "sparse/matrix.hpp"

#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Csr one_entry_per_row(const Exec& exec, const Array<Index>& columns, Index rows, Index column_count,
                      int height, int width) {
  Csr result{rows, column_count, height, width, Array<Index>(exec, Size{rows} + 1), {}, {}};
  Index* offset = result.offsets.data();
  const Index* column = columns.data();
  for_each(exec, "count", rows,
           [=] PLINTHOS_DEVICE(Index i) { offset[i] = column[i] >= 0 ? 1 : 0; });
  const Index entries = counts_to_offsets(exec, result.offsets);
  result.columns = Array<Index>(exec, entries);
  result.values = Array<double>(exec, Size{entries} * height * width);
  for_each(exec, "place", rows, [=, placed = result.columns.data()] PLINTHOS_DEVICE(Index i) {
    if (column[i] >= 0) placed[offset[i]] = column[i];
  });
  return result;
}

Matrix times_identity(const Exec& exec, Matrix scalars, int size) {
  if (size == 1) return scalars;
  const int area = size * size;
  Array<double> blocks(exec, Size{scalars.entries()} * area);
  for_each(exec, "times identity", blocks.size(),
           [=, from = scalars.values.data(), to = blocks.data()] PLINTHOS_DEVICE(Size k) {
             to[k] = static_cast<int>(k % area) % (size + 1) == 0 ? from[k / area] : 0;
           });
  scalars.values = std::move(blocks);
  scalars.height = scalars.width = size;
  return scalars;
}

}  // namespace plinthos::PLINTHOS_BACKEND
