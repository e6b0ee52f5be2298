// Plinthos's multigrid cycle as a preconditioner for any Belos solver.
#pragma once

#include <Teuchos_ParameterList.hpp>
#include <Tpetra_MultiVector.hpp>
#include <Tpetra_RowMatrix.hpp>

#include <memory>
#include <string>

#include "Plinthos_Compatibility.hpp"

#ifdef PLINTHOS_HAS_IFPACK2
#include <Ifpack2_Details_CanChangeMatrix.hpp>
#include <Ifpack2_Preconditioner.hpp>
#endif

namespace Plinthos {

/// One cycle of aggregation AMG. With the default parameters it is a fixed linear operator, and
/// symmetric for a symmetric matrix that is definite or a saddle point.
///
/// initialize(), compute() and apply() are collective, and throw the same exception on every rank.
template <class Scalar = double, class LO = Tpetra::Map<>::local_ordinal_type,
          class GO = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class AmgPreconditioner
#ifdef PLINTHOS_HAS_IFPACK2
    : public Ifpack2::Preconditioner<Scalar, LO, GO, Node>,
      public Ifpack2::Details::CanChangeMatrix<Tpetra::RowMatrix<Scalar, LO, GO, Node>>
#else
    : public Tpetra::Operator<Scalar, LO, GO, Node>
#endif
{
  static_assert(std::is_same_v<Scalar, double>, "Plinthos takes matrices of double");

 public:
  using map_type = Tpetra::Map<LO, GO, Node>;
  using multivector_type = Tpetra::MultiVector<Scalar, LO, GO, Node>;
  using row_matrix_type = Tpetra::RowMatrix<Scalar, LO, GO, Node>;

  explicit AmgPreconditioner(const Teuchos::RCP<const row_matrix_type>& A,
                             const Teuchos::ParameterList& params = {});
  AmgPreconditioner(const AmgPreconditioner&) = delete;
  AmgPreconditioner& operator=(const AmgPreconditioner&) = delete;
  ~AmgPreconditioner() override;

  /// Takes a solver's whole list, or the keys of its sublist `Preconditioner` at the top. Keys that
  /// it leaves out keep their values. They take effect at the next compute().
  void setParameters(const Teuchos::ParameterList& params) PLINTHOS_IFPACK2_OVERRIDE;
  /// Every key, with its default and its meaning.
  Teuchos::RCP<const Teuchos::ParameterList> getValidParameters() const;
  void setMatrix(const Teuchos::RCP<const row_matrix_type>& A) PLINTHOS_IFPACK2_OVERRIDE;
  Teuchos::RCP<const row_matrix_type> getMatrix() const PLINTHOS_IFPACK2_OVERRIDE;

  /// Starts the back end.
  void initialize() PLINTHOS_IFPACK2_OVERRIDE;
  /// Builds the hierarchy for the matrix as it is now, after initialize() if that is due.
  void compute() PLINTHOS_IFPACK2_OVERRIDE;
  /// Y = beta·Y + alpha·M·X, where M approximates the inverse. X may be Y. Transposed, M is
  /// a cycle for Aᵀ, which the first such call after compute() builds.
  void apply(const multivector_type& X, multivector_type& Y,
             Teuchos::ETransp mode = Teuchos::NO_TRANS, Scalar alpha = 1,
             Scalar beta = 0) const override;
  bool hasTransposeApply() const override {
    return true;
  }

  Teuchos::RCP<const map_type> getDomainMap() const override;
  Teuchos::RCP<const map_type> getRangeMap() const override;

  bool isInitialized() const PLINTHOS_IFPACK2_OVERRIDE {
    return is_initialized_;
  }
  bool isComputed() const PLINTHOS_IFPACK2_OVERRIDE {
    return is_computed_;
  }
  int getNumInitialize() const PLINTHOS_IFPACK2_OVERRIDE {
    return initializations_.calls;
  }
  int getNumCompute() const PLINTHOS_IFPACK2_OVERRIDE {
    return computations_.calls;
  }
  int getNumApply() const PLINTHOS_IFPACK2_OVERRIDE {
    return applications_.calls;
  }
  double getInitializeTime() const PLINTHOS_IFPACK2_OVERRIDE {
    return initializations_.seconds;
  }
  double getComputeTime() const PLINTHOS_IFPACK2_OVERRIDE {
    return computations_.seconds;
  }
  double getApplyTime() const PLINTHOS_IFPACK2_OVERRIDE {
    return applications_.seconds;
  }
  /// What the last compute() kept of the one before: "none", "tP", "RP" or "full".
  std::string getLastReuse() const;

  std::string description() const override;
  /// From VERB_MEDIUM on, adds the hierarchy.
  void describe(Teuchos::FancyOStream& out,
                Teuchos::EVerbosityLevel level = Teuchos::VERB_DEFAULT) const override;

 private:
  struct Usage {
    int calls = 0;
    double seconds = 0;

    void add(double more) {
      ++calls;
      seconds += more;
    }
  };
  struct State;

  std::unique_ptr<State> state_;
  bool is_initialized_ = false;
  bool is_computed_ = false;
  Usage initializations_;
  Usage computations_;
  mutable Usage applications_;
};

}  // namespace Plinthos
