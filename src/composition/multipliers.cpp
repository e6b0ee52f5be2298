#include "composition/multipliers.hpp"

#include "coarsening/reference_diagonal.hpp"
#include "sparse/product.hpp"
#include "sparse/regroup.hpp"
#include "sparse/sum.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Problem augmented_lagrangian(const Exec& exec, const SplitSystem& split, Problem F, double weight) {
  const Phase phase(exec, "augmentation");
  Matrix WB = split.B.with(split.B.same_pattern(exec, 1, 1));
  copy_items(exec, WB.values.data(), split.B.values.data(), WB.values.size());
  scale_rows(exec, invert_blocks(exec, split.coupling_diagonal, 1), ratio(1.0, weight), WB);
  const Matrix blocks = times_identity(exec, std::move(F.A), F.copies);
  const Matrix penalty = regroup(exec, multiply(exec, split.G, WB), blocks.height);
  F.A = add(exec, 1, blocks, 1, penalty);
  F.reference = reference_diagonal(exec, F.A);
  F.couplings = std::move(add(exec, 1, blocks, 0, penalty).values);
  F.copies = 1;
  return F;
}

Matrix solve_for_border(const Exec& exec, const SplitSystem& split, const FieldMethod& free_field) {
  const Phase phase(exec, "bordering");
  const Partition& constraints = split.constraints.partition();
  if (constraints.total() > largest_border) {
    throw InputError(text("the factorization \"bordered\" takes at most ", largest_border,
                          " constraints, but the matrix has ", constraints.total()));
  }
  const auto count = static_cast<Index>(constraints.total());
  const Index rows = split.free.size();
  if (Size{rows} * count >= largest_index) throw_too_many_blocks();
  Matrix Y{{rows, count, 1, 1, Array<Index>(exec, Size{rows} + 1),
            Array<Index>(exec, Size{rows} * count), Array<double>(exec, Size{rows} * count)},
           split.free.partition(),
           halo_of_everything(exec, constraints, true)};
  const PackedMatrix G = pack_plainly(exec, split.G);
  Array<double> unit(exec, constraints.owned());
  Array<double> column(exec, rows);
  Array<double> solution(exec, rows);
  for_each(exec, "full rows", rows + 1,
           [=, offset = Y.offsets.data()] PLINTHOS_DEVICE(Index i) { offset[i] = i * count; });
  Y.comm().checkpoint();
  for (GlobalIndex constraint = 0; constraint < count; ++constraint) {
    // The owned constraints come first, and then all the others.
    const GlobalIndex first = constraints.first();
    const auto j = static_cast<Index>(constraints.owns(constraint) ? constraint - first
                                      : constraint < first ? constraints.owned() + constraint
                                                           : constraint);
    for_each(exec, "unit vector", constraints.owned(),
             [=, to = unit.data()] PLINTHOS_DEVICE(Index k) { to[k] = k == j ? 1 : 0; });
    apply(exec, G, unit.data(), column.data());
    free_field.solve(column.data(), solution.data());
    for_each(exec, "store column", rows,
             [=, from = solution.data(), columns = Y.columns.data(),
              values = Y.values.data()] PLINTHOS_DEVICE(Index i) {
               columns[i * count + j] = j;
               values[i * count + j] = from[i];
             });
  }
  return Y;
}

}  // namespace plinthos::PLINTHOS_BACKEND
