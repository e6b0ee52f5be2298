#include "multigrid/copies.hpp"

#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

template <class X, class Y>
void scale_typed(const Exec& exec, const Array<double>& d, double factor, const X* x, int x_columns,
                 Y* y, int y_columns) {
  for_each(exec, "scale copies", d.size() * copy_columns,
           [=, scale = d.data()] PLINTHOS_DEVICE(Size t) {
             const Size i = t / copy_columns;
             const auto c = static_cast<int>(t % copy_columns);
             if (c >= y_columns) return;
             y[i * y_columns + c] =
                 static_cast<Y>(c < x_columns ? factor * scale[i] * x[i * x_columns + c] : 0);
           });
}

}  // namespace

void scale_copies(const Exec& exec, const Array<double>& d, double factor, ConstVector x,
                  int x_columns, Vector y, int y_columns) {
  with_entry_type(x, [&](auto from) {
    with_entry_type(y, [&](auto to) {
      scale_typed(exec, d, factor, x.as<decltype(from)>(), x_columns, y.as<decltype(to)>(),
                  y_columns);
    });
  });
}

}  // namespace plinthos::PLINTHOS_BACKEND
