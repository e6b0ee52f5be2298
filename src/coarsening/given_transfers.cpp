#include "coarsening/given_transfers.hpp"

#include "coarsening/galerkin_coarsener.hpp"
#include "exec/error.hpp"
#include "sparse/import.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class GivenCoarsener : public GalerkinCoarsener {
 public:
  using GalerkinCoarsener::GalerkinCoarsener;

  /// New values come with new transfers.
  bool can_reuse() const override { return false; }

 private:
  std::optional<Prolongator> make_prolongator(const Problem& fine,
                                              const Scaling& /*smoother*/) override {
    if (!fine.given_transfers) return {};
    Prolongator prolongator{fine.given_transfers->P.borrow()};
    prolongator.is_orthonormal = true;
    return prolongator;
  }

  Matrix make_restriction(const Problem& fine, const Matrix& /*P*/) override {
    return fine.given_transfers->R.borrow();
  }

  void complete(const Problem& fine, const Matrix& /*R*/, Problem& coarse) override {
    coarse.given_transfers = fine.given_transfers->next;
  }
};

}  // namespace

std::shared_ptr<const GivenTransfers> import_transfers(const Exec& exec, const Matrix& A,
                                                       const std::vector<TransferInput>& inputs) {
  if (!inputs.empty() && A.height > 1) {
    throw InputError("an imported hierarchy needs a matrix of scalars: give a Tpetra::CrsMatrix");
  }
  // A transpose has sorted rows, whatever the original's are.
  const auto transposed = [&](const MatrixInput& input, Index owned_columns) {
    return transpose(exec, import_matrix(exec, A.comm(), input, owned_columns));
  };
  std::shared_ptr<const GivenTransfers> first;
  std::shared_ptr<const GivenTransfers>* end = &first;
  for (const auto& [P, R, coarse_rows] : inputs) {
    const auto level = std::make_shared<GivenTransfers>();
    level->R = transposed(P, coarse_rows);
    level->P = transpose(exec, level->R);
    if (R) level->R = transpose(exec, transposed(*R, P.rows));
    *end = level;
    end = &level->next;
  }
  return first;
}

std::unique_ptr<Coarsener> make_given_coarsener(const Exec& exec) {
  return std::make_unique<GivenCoarsener>(exec);
}

}  // namespace plinthos::PLINTHOS_BACKEND
