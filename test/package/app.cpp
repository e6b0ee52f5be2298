// Solves a block system through Belos. It uses no header or symbol of Plinthos: linking to its
// target must be enough.
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_Core.hpp>

#include <iostream>

#if __has_include("exec/error.hpp") || __has_include("io/words.hpp") || __has_include("timer.hpp")
#error "Plinthos's own folders are on the application's include path"
#endif

using MV = Tpetra::MultiVector<double>;
using OP = Tpetra::Operator<double>;
using Teuchos::rcp;

/// A chain of nodes with two coupled unknowns each.
Teuchos::RCP<OP> chain(int nodes) {
  const auto map = rcp(new Tpetra::Map<>(nodes, 0, Tpetra::getDefaultComm()));
  Tpetra::CrsGraph<> graph(map, 3);
  for (auto row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row) {
    for (auto column : {row - 1, row, row + 1}) {
      if (column >= 0 && column < nodes) graph.insertGlobalIndices(row, 1, &column);
    }
  }
  graph.fillComplete();
  const auto A = rcp(new Tpetra::BlockCrsMatrix<double>(graph, 2));
  for (int row = 0; row <= map->getMaxLocalIndex(); ++row) {
    for (const int step : {-1, 0, 1}) {
      const int column = graph.getColMap()->getLocalElement(map->getGlobalElement(row) + step);
      const double weight = step == 0 ? 2 : -1;
      const double block[] = {2 * weight, weight, weight, 2 * weight};
      if (column >= 0) A->replaceLocalValues(row, &column, block, 1);
    }
  }
  return A;
}

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const auto A = chain(2000);
  const auto x = rcp(new MV(A->getDomainMap(), 1));
  const auto b = rcp(new MV(A->getRangeMap(), 1));
  b->putScalar(1);

  const auto problem = rcp(new Belos::LinearProblem<double, MV, OP>(A, x, b));
  problem->setProblem();
  const auto params = Teuchos::parameterList();
  params->set("Verbosity", Belos::Warnings + Belos::FinalSummary);
  const auto solver = Belos::SolverFactory<double, MV, OP>().create("Plinthos", params);
  solver->setProblem(problem);
  const bool converged = solver->solve() == Belos::Converged;

  MV r(*b, Teuchos::Copy);
  A->apply(*x, r, Teuchos::NO_TRANS, -1, 1);
  const double residual = r.getVector(0)->norm2() / b->getVector(0)->norm2();
  std::cout << "|b - Ax| / |b| = " << residual << '\n';
  return converged && residual <= 1e-8 ? 0 : 1;
}
