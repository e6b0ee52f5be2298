#include "coarsening/galerkin_coarsener.hpp"

#include "coarsening/reference_diagonal.hpp"
#include "sparse/product.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {

std::optional<Coarsened> GalerkinCoarsener::coarsen(const Problem& fine, const Scaling& smoother,
                                                    Reuse reuse) {
  if (reuse != Reuse::transfers) {
    prolongator_.reset();
    restriction_.reset();
    half_product_.reset();
    product_.reset();
    prolongator_ = make_prolongator(fine, smoother);
    if (!prolongator_) return {};
  }
  Matrix R = restriction_ ? std::move(*restriction_) : make_restriction(fine, prolongator_->P);
  Problem coarse = coarse_problem(fine, R);
  complete(fine, R, coarse);
  // Transposing P again is quick only beside the products of square blocks.
  const bool keeps_restriction = fine.modes.are_given() || R.area() == 1;
  return hand_over(std::move(R), std::move(coarse), keeps_restriction);
}

Matrix GalerkinCoarsener::make_restriction(const Problem& /*fine*/, const Matrix& P) {
  const Phase phase(exec_, "transfers");
  return transpose(exec_, P);
}

Problem GalerkinCoarsener::coarse_problem(const Problem& fine, const Matrix& R) {
  const Phase phase(exec_, "galerkin");
  const Matrix& P = prolongator_->P;
  Problem coarse;
  coarse.sign = fine.sign;
  coarse.is_symmetric = fine.is_symmetric;
  if (restricts_first()) {
    multiply_into(exec_, R, fine.A, half_product_, Product::left_factor);
    multiply_into(exec_, *half_product_, P, product_);
  } else {
    multiply_into(exec_, fine.A, P, half_product_, Product::right_factor);
    const Phase restricting(exec_, "R");
    multiply_into(exec_, R, *half_product_, product_,
                  fine.is_symmetric ? Product::symmetric : Product::general);
  }
  half_product_->values = {};
  if (half_product_->area() == 1) half_product_.reset();
  coarse.A = product_->borrow();
  coarse.A.values = std::move(product_->values);
  coarse.reference = restrict_reference(exec_, R, fine.reference, !prolongator_->is_orthonormal);
  coarse.modes = prolongator_->coarse_modes.borrow();
  return coarse;
}

// What is not kept goes to the caller, who frees it as soon as it has been packed.
Coarsened GalerkinCoarsener::hand_over(Matrix R, Problem coarse, bool keeps_restriction) {
  if (!can_reuse()) {
    half_product_.reset();
    coarse.A.offsets = std::move(product_->offsets);
    coarse.A.columns = std::move(product_->columns);
    return {std::move(prolongator_->P), std::move(R), std::move(coarse)};
  }
  if (keeps_restriction) {
    restriction_ = std::move(R);
    R = restriction_->borrow();
  }
  return {prolongator_->P.borrow(), std::move(R), std::move(coarse)};
}

}  // namespace plinthos::PLINTHOS_BACKEND
