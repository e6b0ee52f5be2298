// The solver that Belos's factory knows as "Plinthos".
#pragma once

#include <BelosSolverManager.hpp>
#include <BelosTpetraAdapter.hpp>

#include <memory>
#include <string>

namespace Plinthos {

/// A Krylov method with aggregation AMG, both of which run wholly on the chosen back end.
///
/// Each solve() is for the matrix as it is then: the preconditioner is kept until the matrix or
/// its parameters change. It is collective, and throws the same exception on every rank.
template <class Scalar = double, class LO = Tpetra::Map<>::local_ordinal_type,
          class GO = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class SolverManager : public Belos::SolverManager<Scalar, Tpetra::MultiVector<Scalar, LO, GO, Node>,
                                                  Tpetra::Operator<Scalar, LO, GO, Node>> {
  static_assert(std::is_same_v<Scalar, double>, "Plinthos takes matrices of double");

 public:
  using multivector_type = Tpetra::MultiVector<Scalar, LO, GO, Node>;
  using operator_type = Tpetra::Operator<Scalar, LO, GO, Node>;
  using problem_type = Belos::LinearProblem<Scalar, multivector_type, operator_type>;
  using base_type = Belos::SolverManager<Scalar, multivector_type, operator_type>;
  using status_test_type = Belos::StatusTest<Scalar, multivector_type, operator_type>;
  using combo_type = Belos::StatusTestCombo<Scalar, multivector_type, operator_type>;

  /// \param krylovMethod "CG", "GMRES" or "BiCGStab" fixes the method; "auto" leaves it open.
  explicit SolverManager(const std::string& krylovMethod = "auto");
  SolverManager(const Teuchos::RCP<problem_type>& problem,
                const Teuchos::RCP<Teuchos::ParameterList>& params);
  SolverManager(const SolverManager&) = delete;
  SolverManager& operator=(const SolverManager&) = delete;
  ~SolverManager() override;

  Teuchos::RCP<base_type> clone() const override;

  void setProblem(const Teuchos::RCP<problem_type>& problem) override;
  const problem_type& getProblem() const override;

  /// Takes a solver's list, or a flat one for MueLu. Keys that it leaves out keep their values. A
  /// list that is refused changes nothing.
  void setParameters(const Teuchos::RCP<Teuchos::ParameterList>& params) override;
  Teuchos::RCP<const Teuchos::ParameterList> getValidParameters() const override;
  Teuchos::RCP<const Teuchos::ParameterList> getCurrentParameters() const override;

  void reset(Belos::ResetType type) override;
  /// Does now what solve() would do first, for the problem's operator. It looks for changes in the
  /// matrix whatever `Assume Unchanged Matrix` says.
  void setup();
  Belos::ReturnType solve() override;
  /// Solves Aᵀ·X = B for the problem's A, with B on the domain map and X on the range map. Aᵀ has a
  /// preconditioner of its own, which is kept beside that of A.
  Belos::ReturnType solveTransposed();

  /// With either test, Belos's GMRES iterates, so that the test sees all that it expects of Belos.
  /// The first joins the test of the residual. The second ends a solve when it passes.
  void setUserConvStatusTest(const Teuchos::RCP<status_test_type>& test,
                             const typename combo_type::ComboType& how = combo_type::SEQ) override;
  void setDebugStatusTest(const Teuchos::RCP<status_test_type>& test) override;

  /// The largest recomputed, scaled residual of the last solve's right-hand sides.
  Scalar achievedTol() const override;
  /// The most iterations that one of them took.
  int getNumIters() const override;
  /// Whether one of them stagnated short of the tolerance.
  bool isLOADetected() const override;

  /// How many times a preconditioner has been built.
  int getNumSetups() const;
  /// What the last solve's preconditioner kept of the one before: "none", "tP", "RP" or "full".
  std::string getLastReuse() const;
  /// Seconds of the last solve() in the check for a changed matrix.
  double getCheckTime() const;
  /// Seconds of the last solve() in loading the matrix and building the preconditioner.
  double getSetupTime() const;
  /// Seconds of the last solve() in iterating and moving vectors.
  double getSolveTime() const;

  std::string description() const override;
  /// From VERB_MEDIUM on, adds the hierarchy, each outcome and the times.
  void describe(Teuchos::FancyOStream& out,
                Teuchos::EVerbosityLevel level = Teuchos::VERB_DEFAULT) const override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace Plinthos
