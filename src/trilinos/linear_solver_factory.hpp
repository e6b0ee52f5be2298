// The package "Plinthos" of Trilinos::Details::getLinearSolver.
#pragma once

#include <Trilinos_Details_LinearSolver.hpp>
#include <Trilinos_Details_LinearSolverFactory.hpp>

#include <memory>
#include <string>

#include "Plinthos_AmgPreconditioner.hpp"
#include "trilinos/belos_factory.hpp"
#include "trilinos/tpetra_types.hpp"

namespace plinthos {

template <class Map>
using LinearSolver = Trilinos::Details::LinearSolver<MultiVector<Map>, TpetraOperator<Map>, double>;

/// Solves to the tolerance. The interface has no status, so it throws where that is not reached.
template <class Map>
class KrylovLinearSolver : public LinearSolver<Map> {
 public:
  using Manager = TpetraClass<Plinthos::SolverManager, Map>;

  explicit KrylovLinearSolver(const std::string& method) : manager_(method) {
    manager_.setProblem(problem_);
  }

  void setMatrix(const RCP<const TpetraOperator<Map>>& A) override { problem_->setOperator(A); }
  RCP<const TpetraOperator<Map>> getMatrix() const override { return problem_->getOperator(); }
  void setParameters(const RCP<Teuchos::ParameterList>& params) override {
    manager_.setParameters(params);
  }
  void symbolic() override {}  // aggregation needs the values
  void numeric() override { manager_.setup(); }

  void solve(MultiVector<Map>& X, const MultiVector<Map>& B) override {
    problem_->setLHS(Teuchos::rcpFromRef(X));
    problem_->setRHS(Teuchos::rcpFromRef(B));
    if (manager_.solve() == Belos::Converged) return;
    throw Error(text("Plinthos did not converge: the residual is ", manager_.achievedTol(),
                     " after ", manager_.getNumIters(),
                     " iterations. Set \"Verbosity\" to 1 to see what to try"));
  }

 private:
  RCP<typename Manager::problem_type> problem_ = Teuchos::rcp(new typename Manager::problem_type);
  Manager manager_;
};

/// Applies one cycle, as MueLu's and Ifpack2's entries do.
template <class Map>
class CycleLinearSolver : public LinearSolver<Map> {
 public:
  void setMatrix(const RCP<const TpetraOperator<Map>>& A) override {
    const auto matrix = Teuchos::rcp_dynamic_cast<const RowMatrix<Map>>(A);
    if (matrix.is_null() && !A.is_null()) {
      throw InputError("multigrid needs the operator's entries: give a Tpetra::RowMatrix");
    }
    amg_.setMatrix(matrix);
  }
  RCP<const TpetraOperator<Map>> getMatrix() const override { return amg_.getMatrix(); }
  void setParameters(const RCP<Teuchos::ParameterList>& params) override {
    if (!params.is_null()) amg_.setParameters(*params);
  }
  void symbolic() override { amg_.initialize(); }
  void numeric() override { amg_.compute(); }
  void solve(MultiVector<Map>& X, const MultiVector<Map>& B) override { amg_.apply(B, X); }

 private:
  TpetraClass<Plinthos::AmgPreconditioner, Map> amg_{Teuchos::null};
};

template <class Map>
class LinearSolverFactory
    : public Trilinos::Details::LinearSolverFactory<MultiVector<Map>, TpetraOperator<Map>, double> {
 public:
  static void enlist() {
    Trilinos::Details::registerLinearSolverFactory<MultiVector<Map>, TpetraOperator<Map>, double>(
        "Plinthos", std::make_shared<LinearSolverFactory>());
  }

  RCP<LinearSolver<Map>> getLinearSolver(const std::string& name) override {
    using Belos = BelosFactory<typename KrylovLinearSolver<Map>::Manager>;
    if (lower_case(name) == "plinthos amg") return Teuchos::rcp(new CycleLinearSolver<Map>);
    if (const char* method = Belos::method_named(name)) {
      return Teuchos::rcp(new KrylovLinearSolver<Map>(method));
    }
    throw InputError(text("Plinthos has no solver \"", name, "\": ask for one of ",
                          joined(Belos().supportedSolverNames()), ", Plinthos AMG"));
  }
};

}  // namespace plinthos
