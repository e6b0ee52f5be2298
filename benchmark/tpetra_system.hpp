// A case as an application of Trilinos holds it.
#pragma once

#include <BelosLinearProblem.hpp>
#include <BelosSolverManager.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_CrsMatrix.hpp>

#include "Plinthos_BlockCrsOperator.hpp"
#include "study.hpp"

namespace plinthos::benchmark {

using Teuchos::RCP;
using Vectors = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;
using BelosSolver = Belos::SolverManager<double, Vectors, Operator>;

struct TpetraSystem {
  /// Uses no GPU.
  explicit TpetraSystem(const Trial& trial);

  /// The solver of this name from Belos's factory, on A·x = b.
  RCP<BelosSolver> solver(const std::string& name, const Teuchos::ParameterList& list,
                          const RCP<const Operator>& A,
                          const RCP<const Operator>& preconditioner = Teuchos::null) const;
  /// ‖b − Ax‖ / ‖b‖, by Tpetra.
  double residual(const Operator& A) const;

  RCP<Plinthos::BlockCrsOperator<>> blocks;  ///< converts itself to Tpetra's matrices
  RCP<Vectors> b;
  RCP<Vectors> x;
  RCP<Vectors> coordinates;  ///< null where the case has none
  RCP<Vectors> nullspace;    ///< likewise
};

}  // namespace plinthos::benchmark
