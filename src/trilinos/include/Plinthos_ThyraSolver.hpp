// A matrix that Thyra can solve with, by Plinthos::SolverManager.
#pragma once

#include <Thyra_LinearOpSourceBase.hpp>
#include <Thyra_LinearOpWithSolveBase.hpp>

#include <sstream>
#include <string>

#include "Plinthos_Details.hpp"
#include "Plinthos_SolverManager.hpp"
#include "Plinthos_ThyraMatrix.hpp"

namespace Plinthos {

template <class Scalar = double, class LO = Tpetra::Map<>::local_ordinal_type,
          class GO = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class ThyraSolver : public Thyra::LinearOpWithSolveBase<Scalar> {
 public:
  using manager_type = SolverManager<Scalar, LO, GO, Node>;
  using source_type = Thyra::LinearOpSourceBase<Scalar>;
  using space_type = Thyra::VectorSpaceBase<Scalar>;

  /// Keys that `params` leaves out keep their values.
  void initialize(const Teuchos::RCP<const source_type>& source,
                  const Teuchos::ParameterList& params) {
    const auto matrix = matrix_.follow(*source->getOp());
    manager_.setParameters(Teuchos::parameterList(params));
    own_params_ = Teuchos::null;
    problem_->setOperator(matrix);
    manager_.setProblem(problem_);
    source_ = source;
  }
  /// Returns the source. The manager keeps its hierarchy, for the next matrix to reuse.
  Teuchos::RCP<const source_type> uninitialize() { return std::exchange(source_, Teuchos::null); }

  bool isNew() const { return problem_->getOperator().is_null(); }
  const manager_type& getSolverManager() const { return manager_; }

  Teuchos::RCP<const space_type> range() const override {
    return source_.is_null() ? Teuchos::null : source_->getOp()->range();
  }
  Teuchos::RCP<const space_type> domain() const override {
    return source_.is_null() ? Teuchos::null : source_->getOp()->domain();
  }
  std::string description() const override { return manager_.description(); }
  void describe(Teuchos::FancyOStream& out, Teuchos::EVerbosityLevel level) const override {
    manager_.describe(out, level);
  }

 protected:
  using vectors_type = Thyra::MultiVectorBase<Scalar>;
  using criteria_type = Thyra::SolveCriteria<Scalar>;

  bool opSupportedImpl(Thyra::EOpTransp mode) const override {
    return forward()->opSupported(mode);
  }
  void applyImpl(Thyra::EOpTransp mode, const vectors_type& X, const Teuchos::Ptr<vectors_type>& Y,
                 Scalar alpha, Scalar beta) const override {
    forward()->apply(mode, X, Y, alpha, beta);
  }

  bool solveSupportsImpl(Thyra::EOpTransp /*mode*/) const override { return true; }
  bool solveSupportsSolveMeasureTypeImpl(Thyra::EOpTransp mode,
                                         const Thyra::SolveMeasureType& measure) const override {
    return solveSupportsImpl(mode) && (measure.useDefault() || scaling_of(measure) != nullptr);
  }
  bool solveSupportsNewImpl(Thyra::EOpTransp mode,
                            const Teuchos::Ptr<const criteria_type> criteria) const override {
    if (criteria.is_null()) return solveSupportsImpl(mode);
    return solveSupportsSolveMeasureTypeImpl(mode, criteria->solveMeasureType) &&
           criteria->numeratorReductionFunc.is_null() &&
           criteria->denominatorReductionFunc.is_null();
  }

  Thyra::SolveStatus<Scalar> solveImpl(
      Thyra::EOpTransp mode, const vectors_type& B, const Teuchos::Ptr<vectors_type>& X,
      const Teuchos::Ptr<const criteria_type> criteria) const override {
    forward();
    if (!solveSupportsNewImpl(mode, criteria)) {
      Details::refuse(
          "Plinthos solves until the residual's 2-norm is small against "
          "that of b, of the first residual, or 1: change the solve criteria");
    }
    if (!criteria.is_null()) {
      if (own_params_.is_null()) own_params_ = manager_.getCurrentParameters();
      manager_.setParameters(parameters_for(*criteria));
    } else if (!own_params_.is_null()) {
      manager_.setParameters(Teuchos::parameterList(*std::exchange(own_params_, Teuchos::null)));
    }
    bool converged = false;
    problem_->setRHS(matrix_.read(B));
    matrix_.write(*X, [&](const auto& solution) {
      problem_->setLHS(solution);
      const bool is_plain = Thyra::real_trans(mode) == Thyra::NOTRANS;
      converged = (is_plain ? manager_.solve() : manager_.solveTransposed()) == Belos::Converged;
    });
    problem_->setLHS(Teuchos::null);
    problem_->setRHS(Teuchos::null);
    if (this->getVerbLevel() >= Teuchos::VERB_LOW)
      describe(*this->getOStream(), this->getVerbLevel());
    return status_of_last_solve(converged);
  }

 private:
  Teuchos::RCP<const Thyra::LinearOpBase<Scalar>> forward() const {
    if (source_.is_null()) Details::refuse("there is no matrix: call initializeOp");
    return source_->getOp();
  }

  /// Belos's name for the measure, or null.
  static const char* scaling_of(const Thyra::SolveMeasureType& measure) {
    if (measure.numerator != Thyra::SOLVE_MEASURE_NORM_RESIDUAL) return nullptr;
    if (measure.denominator == Thyra::SOLVE_MEASURE_NORM_RHS) return "Norm of RHS";
    if (measure.denominator == Thyra::SOLVE_MEASURE_ONE) return "None";
    const bool is_initial = measure.denominator == Thyra::SOLVE_MEASURE_NORM_INIT_RESIDUAL;
    return is_initial ? "Norm of Initial Residual" : nullptr;
  }

  Teuchos::RCP<Teuchos::ParameterList> parameters_for(const criteria_type& criteria) const {
    const auto list = Teuchos::parameterList(*own_params_);
    if (criteria.requestedTol != criteria_type::unspecifiedTolerance()) {
      list->set("Convergence Tolerance", criteria.requestedTol);
    }
    if (const char* scaling = scaling_of(criteria.solveMeasureType)) {
      list->set("Explicit Residual Scaling", scaling);
    }
    const auto& extra = criteria.extraParameters;
    if (!extra.is_null() && extra->isParameter("Maximum Iterations")) {
      list->setEntry("Maximum Iterations", extra->getEntry("Maximum Iterations"));
    }
    return list;
  }

  Thyra::SolveStatus<Scalar> status_of_last_solve(bool converged) const {
    Thyra::SolveStatus<Scalar> status;
    status.solveStatus =
        converged ? Thyra::SOLVE_STATUS_CONVERGED : Thyra::SOLVE_STATUS_UNCONVERGED;
    status.achievedTol = manager_.achievedTol();
    std::ostringstream message;
    message << "Plinthos reached " << status.achievedTol << " in " << manager_.getNumIters()
            << " iterations";
    status.message = message.str();
    // NOX and Tempus read these.
    status.extraParameters = Teuchos::parameterList();
    status.extraParameters->set("Iteration Count", manager_.getNumIters());
    status.extraParameters->set("Belos/Iteration Count", manager_.getNumIters());
    return status;
  }

  using problem_type = typename manager_type::problem_type;
  Teuchos::RCP<const source_type> source_;
  Details::ThyraMatrix<Scalar, LO, GO, Node> matrix_;
  Teuchos::RCP<problem_type> problem_ = Teuchos::rcp(new problem_type);
  mutable manager_type manager_;
  /// The manager's parameters, while a solve's criteria have replaced some of them.
  mutable Teuchos::RCP<const Teuchos::ParameterList> own_params_;
};

}  // namespace Plinthos
