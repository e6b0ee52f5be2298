#include "sparse/fixed_rows.hpp"

#include <cfloat>

#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

void clear_fixed(const Exec& exec, const Array<Index>& rows, double* x, int columns) {
  for_each(exec, "clear fixed rows", rows.size() * columns,
           [=, row = rows.data()] PLINTHOS_DEVICE(Size t) {
             x[Size{row[t / columns]} * columns + t % columns] = 0;
           });
}

void solve_fixed(const Exec& exec, const FixedRows& fixed, double kept, double* x, const double* r,
                 const double* s, int columns) {
  for_each(exec, "solve fixed rows", fixed.rows.size() * columns,
           [=, row = fixed.rows.data(), d = fixed.diagonal.data()] PLINTHOS_DEVICE(Size t) {
             const Size i = Size{row[t / columns]} * columns + t % columns;
             const double step = (r[i] - (s != nullptr ? s[i] : 0)) / d[t / columns];
             x[i] = kept != 0 ? kept * x[i] + step : step;
           });
}

void clear_rounding(const Exec& exec, const FixedRows& fixed, const double* x, double* r) {
  for_each(exec, "clear rounding", fixed.rows.size(),
           [=, row = fixed.rows.data(), d = fixed.diagonal.data()] PLINTHOS_DEVICE(Size t) {
             const Index i = row[t];
             if (fabs(r[i]) <= DBL_EPSILON * fabs(d[t] * x[i])) r[i] = 0;
           });
}

void clear_rows(const Exec& exec, const Array<Index>& rows, Csr& A) {
  for_each(exec, "clear rows", rows.size(),
           [row = rows.data(), a = A.view(), values = A.values.data()] PLINTHOS_DEVICE(Size t) {
             const Index i = row[t] / a.height;
             for (Index k = a.begin(i); k < a.end(i); ++k) {
               double* entries = values + (Size{k} * a.height + row[t] % a.height) * a.width;
               for (int c = 0; c < a.width; ++c) entries[c] = 0;
             }
           });
}

}  // namespace plinthos::PLINTHOS_BACKEND
