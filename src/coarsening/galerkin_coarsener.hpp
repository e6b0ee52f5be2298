// What coarseners share whose coarse matrix is the Galerkin product R·A·P.
#pragma once

#include "coarsening/coarsener.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct Prolongator {
  Matrix P;
  Modes coarse_modes{};
  /// Whether P's columns are about orthonormal. If not, its rows sum to about one.
  bool is_orthonormal = false;
};

class GalerkinCoarsener : public Coarsener {
 public:
  explicit GalerkinCoarsener(const Exec& exec) : exec_(exec) {}

  std::optional<Coarsened> coarsen(const Problem& fine, const Scaling& smoother,
                                   Reuse reuse) override;
  bool can_reuse() const override { return true; }
  void save_memory() override { half_product_.reset(); }

 protected:
  /// Collective. Nothing, if coarsening is not worth it.
  virtual std::optional<Prolongator> make_prolongator(const Problem& fine,
                                                      const Scaling& smoother) = 0;

  /// Collective. By default Pᵀ.
  virtual Matrix make_restriction(const Problem& fine, const Matrix& P);

  /// Whether R·A has fewer entries than A·P, as for an R with one entry a column.
  virtual bool restricts_first() const { return false; }

  /// Collective: adds what only this kind of coarsener knows of the coarse problem.
  virtual void complete(const Problem& /*fine*/, const Matrix& /*R*/, Problem& /*coarse*/) {}

  const Exec& exec_;

 private:
  Problem coarse_problem(const Problem& fine, const Matrix& R);
  Coarsened hand_over(Matrix R, Problem coarse, bool keeps_restriction);

  std::optional<Prolongator> prolongator_;
  std::optional<Matrix> restriction_;
  std::optional<Matrix> half_product_;  ///< the pattern of A·P or R·A, if they have blocks
  std::optional<Matrix> product_;       ///< the pattern of R·A·P
};

}  // namespace plinthos::PLINTHOS_BACKEND
