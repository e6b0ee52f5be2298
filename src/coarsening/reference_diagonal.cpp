#include "coarsening/reference_diagonal.hpp"

#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Array<double> reference_diagonal(const Exec& exec, const Csr& A) {
  Array<double> reference(exec, A.scalar_rows());
  for_each(exec, "reference diagonal", A.rows,
           [a = A.view(), to = reference.data()] PLINTHOS_DEVICE(Index i) {
             const Index diagonal = a.find(i, i);
             for (int r = 0; r < a.height; ++r) {
               double value = diagonal < 0 ? 0 : fabs(a.block(diagonal)[r * a.width + r]);
               const Index end = value == 0 ? a.end(i) : 0;
               for (Index k = a.begin(i); k < end; ++k) {
                 for (int c = 0; c < a.width; ++c)
                   value = larger(value, fabs(a.block(k)[r * a.width + c]));
               }
               to[Size{i} * a.height + r] = value;
             }
           });
  return reference;
}

Array<double> restrict_reference(const Exec& exec, const Matrix& R, const Array<double>& reference,
                                 bool sums_to_one) {
  const Array<double> fine_reference = extend(exec, *R.halo, reference, R.width);
  Array<double> coarse_reference(exec, R.scalar_rows());
  const auto rows = static_cast<Index>(R.scalar_rows());
  for_each_lane(exec, "restrict reference", rows, lanes_for(rows, R.mean_length(), 4),
                [=, m = R.view(), fine = fine_reference.data(),
                 coarse = coarse_reference.data()] PLINTHOS_DEVICE(Index row, Group group) {
                  const Index i = row / m.height;
                  const Index end = m.end(i);
                  double sum = 0;
                  for (Index k = m.begin(i) + group.lane; k < end; k += group.size) {
                    for (int c = 0; c < m.width; ++c) {
                      const double share = fabs(m.block(k)[row % m.height * m.width + c]);
                      sum += (sums_to_one ? share : square(share)) *
                             fine[Size{m.columns[k]} * m.width + c];
                    }
                  }
                  sum = group.sum(sum);
                  if (group.lane == 0) coarse[row] = sum;
                });
  return coarse_reference;
}

}  // namespace plinthos::PLINTHOS_BACKEND
