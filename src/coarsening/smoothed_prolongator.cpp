#include "coarsening/smoothed_prolongator.hpp"

#include "coarsening/truncation.hpp"
#include "comm/sums.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/packed.hpp"
#include "sparse/product.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Array<double> times(const Exec& exec, const Matrix& A, const Array<double>& x) {
  const PackedMatrix packed = pack_plainly(exec, A);
  Array<double> y(exec, A.scalar_rows());
  A.comm().checkpoint();
  apply(exec, packed, x.data(), y.data());
  return y;
}

/// With g = A·T·c and h = D⁻¹g, the energy of T·c − ω·h is least at ω = g·h / h·Ah.
double best_step(const Exec& exec, const Matrix& A, const Array<double>& inverse_diagonal,
                 const Matrix& AT) {
  const Array<double> c = noise_vector(exec, AT.halo->partition().first() * AT.width,
                                       Size{AT.halo->owned()} * AT.width);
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

}  // namespace

Matrix smooth_prolongator(const Exec& exec, const Matrix& A, const Matrix& filtered,
                          const Array<double>& inverse_diagonal, const Tentative& tentative,
                          double damping, bool is_definite) {
  const Matrix& T = tentative.T;
  Matrix P = multiply(exec, filtered, T);
  const double step = is_definite ? best_step(exec, A, inverse_diagonal, P) : 4.0 / 3;
  scale_rows(exec, inverse_diagonal, -damping * step, P);
  P = truncate(exec, std::move(P), T, tentative.coarse_modes);
  const Array<Index> own_entry = own_entries(exec, P, T);
  for_each_lane(exec, "add tentative", T.rows, lanes_for(T.area(), 2),
                [t = T.view(), area = T.area(), own = own_entry.data(),
                 values = P.values.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  for (int e = group.lane; e < area && own[i] >= 0; e += group.size)
                    values[Size{own[i]} * area + e] += t.block(t.begin(i))[e];
                });
  return P;
}

}  // namespace plinthos::PLINTHOS_BACKEND
