#include "preparation/elimination.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Elimination::Elimination(const Exec& exec, FixedRows fixed, std::optional<Matrix> couplings)
    : exec_(exec), fixed_(std::move(fixed)), couplings_(std::move(couplings)) {
  if (couplings_) packed_ = pack_plainly(exec, *couplings_);
  reserve(1);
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
