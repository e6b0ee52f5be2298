#include "coarsening/smoothed_prolongator.hpp"

#include "comm/sums.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/filter.hpp"
#include "sparse/packed.hpp"
#include "sparse/product.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Array<double> times(const Exec& exec, const Matrix& A, const Array<double>& x) {
  const PackedMatrix packed =
      pack(exec, A, Storage::fp64, {}, {StorageFormat::csr, StorageFormat::csr});
  Array<double> y(exec, A.scalar_rows());
  A.comm().checkpoint();
  apply(exec, packed, x.data(), y.data());
  return y;
}

/// With g = A·T·c and h = D⁻¹g, the energy of T·c − ω·h is least at ω = g·h / h·Ah.
double best_step(const Exec& exec, const Matrix& A, const Array<double>& inverse_diagonal,
                 const Matrix& AT) {
  Array<double> c(exec, Size{AT.halo->owned()} * AT.width);
  for_each(exec, "noise", c.size(),
           [first = AT.halo->partition().first() * AT.width,
            to = c.data()] PLINTHOS_DEVICE(Size k) { to[k] = noise(first + k + 1); });
  const Array<double> g = times(exec, AT, c);
  Array<double> h(exec, g.size());
  apply_blocks(exec, inverse_diagonal, A.height, 1, g.data(), h.data());
  const Array<double> Ah = times(exec, A, h);
  const auto dots = reduce_over_ranks<Sum, 2>(
      exec, A.comm(), "energy", g.size(),
      [g = g.data(), h = h.data(), Ah = Ah.data()] PLINTHOS_DEVICE(Size k) {
        return Values<2>{{g[k] * h[k], h[k] * Ah[k]}};
      });
  return larger(ratio(dots.at[0], dots.at[1]), 0.0);
}

/// A hub, such as a multiplier tied to a whole face, would give P a dense row and the coarse matrix
/// a dense block. Such rows of A·T are cleared but for the node's own aggregate.
Matrix without_hubs(const Exec& exec, Matrix AT, const Matrix& T) {
  const auto longest = static_cast<Index>(32 + 4 * AT.mean_length());
  const CsrView at = AT.view();
  const auto is_hub = [=] PLINTHOS_DEVICE(Size i) -> bool {
    return at.length(static_cast<Index>(i)) > longest;
  };
  if (find_first(exec, AT.rows, is_hub) < 0) return AT;
  for_each(exec, "clear hubs", AT.rows,
           [=, area = AT.area(), values = AT.values.data()] PLINTHOS_DEVICE(Index i) {
             for (Size e = Size{at.begin(i)} * area; is_hub(i) && e < Size{at.end(i)} * area; ++e)
               values[e] = 0;
           });
  return filter(exec, AT,
                [=, t = T.view(), of_at = AT.halo->numbering(),
                 of_t = T.halo->numbering()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
                  return !is_hub(i) ||
                         (t.length(i) > 0 && of_at(at.columns[k]) == of_t(t.columns[t.begin(i)]));
                });
}

}  // namespace

Matrix smooth_prolongator(const Exec& exec, const Matrix& A, const Array<double>& inverse_diagonal,
                          const Matrix& T, double damping, bool is_definite) {
  Matrix P = without_hubs(exec, multiply(exec, A, T), T);
  const double step = is_definite ? best_step(exec, A, inverse_diagonal, P) : 4.0 / 3;
  scale_rows(exec, inverse_diagonal, -damping * step, P);
  const int area = T.area();
  for_each_lane(
      exec, "add tentative", T.rows, lanes_for(area, 2),
      [=, t = T.view(), p = P.view(), of_t = T.halo->numbering(), of_p = P.halo->numbering(),
       values = P.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
        for (Index k = p.begin(i); k < p.end(i) && t.length(i) > 0; ++k) {
          if (of_p(p.columns[k]) != of_t(t.columns[t.begin(i)])) continue;
          for (int e = group.lane; e < area; e += group.size)
            values[Size{k} * area + e] += t.block(t.begin(i))[e];
        }
      });
  return P;
}

}  // namespace plinthos::PLINTHOS_BACKEND
