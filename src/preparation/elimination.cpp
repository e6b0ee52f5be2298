#include "preparation/elimination.hpp"

#include "comm/sums.hpp"
#include "sparse/sum.hpp"

namespace plinthos::PLINTHOS_BACKEND {

namespace {

/// The free rows lack A_fc·D⁻¹·A_cf. This share of a row is far below what any solve could see.
constexpr double negligible_coupling = 1e-13;

/// Collective: of an entry of D⁻¹·A_cf.
double largest_coupling(const Exec& exec, const FixedRows& fixed, const Matrix& couplings) {
  return reduce_over_ranks<Largest, 1>(
             exec, couplings.comm(), "fixed couplings", fixed.rows.size(),
             [a = couplings.view(), row = fixed.rows.data(),
              diagonal = fixed.diagonal.data()] PLINTHOS_DEVICE(Size t) {
               const Index i = row[t] / a.height;
               double most = 0;
               for (Index k = a.begin(i); k < a.end(i); ++k) {
                 for (int c = 0; c < a.width; ++c)
                   most = larger(most, fabs(a.block(k)[row[t] % a.height * a.width + c]));
               }
               return Values<1>{{most / fabs(diagonal[t])}};
             })
      .at[0];
}

}  // namespace

Elimination::Elimination(const Exec& exec, FixedRows fixed, std::optional<Matrix> couplings)
    : exec_(exec), fixed_(std::move(fixed)), couplings_(std::move(couplings)) {
  if (couplings_) {
    packed_ = pack_plainly(exec, *couplings_);
    is_exact_ = largest_coupling(exec, fixed_, *couplings_) < negligible_coupling;
  }
  reserve(1);
}

Matrix Elimination::recoupled(const Matrix& decoupled) const {
  return couplings_ ? add(exec_, 1, decoupled, 1, *couplings_) : decoupled.borrow();
}

void Elimination::reserve(int columns) {
  if (!couplings_) return;
  packed_.halo->reserve(exec_, packed_.width * columns * Size{sizeof(double)});
  const Size size = couplings_->scalar_rows() * columns;
  if (size > scratch_.size()) scratch_ = Array<double>(exec_, size);
}

void Elimination::add_couplings(const double* x, double* y, int columns) const {
  if (couplings_) apply(exec_, packed_, x, y, {1, 1, y}, columns);
}

void Elimination::precondition(const LinearMap& M, const double* r, double* z, int columns) {
  if (!couplings_) {
    M(r, z);
    return solve_fixed(exec_, fixed_, 0, z, r, nullptr, columns);
  }
  double* scratch = scratch_.data();
  set_zero(exec_, z, couplings_->scalar_rows() * columns);
  solve_fixed(exec_, fixed_, 0, z, r, nullptr, columns);
  apply(exec_, packed_, z, scratch, {-1, 1, r}, columns);
  clear_fixed(exec_, fixed_.rows, scratch, columns);
  M(scratch, z);
  clear_fixed(exec_, fixed_.rows, z, columns);
  apply(exec_, packed_, z, scratch, {}, columns);
  solve_fixed(exec_, fixed_, 0, z, r, scratch, columns);
}

}  // namespace plinthos::PLINTHOS_BACKEND
