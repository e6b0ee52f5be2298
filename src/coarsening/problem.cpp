#include "coarsening/problem.hpp"

#include "coarsening/reference_diagonal.hpp"
#include "exec/error.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Problem Problem::of(const Exec& exec, Matrix A) {
  Problem problem;
  problem.A = std::move(A);
  problem.reference = reference_diagonal(exec, problem.A);
  return problem;
}

Problem Problem::borrow() const {
  Problem copy;
  copy.A = A.borrow();
  copy.reference = reference.borrow();
  copy.sign = sign;
  copy.is_symmetric = is_symmetric;
  copy.modes = modes.borrow();
  copy.fixed_rows = fixed_rows.borrow();
  if (fields) copy.fields = fields->borrow();
  copy.given_transfers = given_transfers;
  copy.embedded_space = embedded_space;
  copy.de_rham = de_rham;
  copy.given_fields = given_fields;
  copy.copies = copies;
  copy.couplings = couplings.borrow();
  return copy;
}

const SchurApproximation& Problem::schur_approximation(const Exec& exec) const {
  if (!fields) {
    throw InputError(
        "a method for saddle points was given a matrix that has no constraints: in the "
        "Preconditioner's method, it can only follow the coarsening \"field aggregation\"");
  }
  if (!schur_) schur_ = approximate_schur(exec, A, *fields, reference);
  return *schur_;
}

}  // namespace plinthos::PLINTHOS_BACKEND
