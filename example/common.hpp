// What the examples share. Nothing here knows of Plinthos.
#pragma once

#include <BelosLinearProblem.hpp>
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Tpetra_Core.hpp>
#include <Tpetra_CrsMatrix.hpp>

#include <cstdlib>
#include <iostream>

using Map = Tpetra::Map<>;
using GO = Map::global_ordinal_type;
using MultiVector = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;
using Problem = Belos::LinearProblem<double, MultiVector, Operator>;
using Factory = Belos::SolverFactory<double, MultiVector, Operator>;
using Teuchos::RCP;
using Teuchos::rcp;

/// The program's one argument.
inline const char* file_argument(int argc, char** argv) {
  if (argc == 2) return argv[1];
  std::cerr << "usage: " << argv[0] << " PARAMETERS.xml\n";
  std::exit(EXIT_FAILURE);
}

/// The five-point Laplacian on an n by n grid.
inline RCP<Tpetra::CrsMatrix<double>> laplacian(GO n) {
  const auto map = rcp(new Map(n * n, 0, Tpetra::getDefaultComm()));
  const auto A = rcp(new Tpetra::CrsMatrix<double>(map, 5));
  for (GO row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row) {
    const auto insert = [&](GO column, double value) {
      A->insertGlobalValues(row, 1, &value, &column);
    };
    insert(row, 4);
    if (row % n > 0) insert(row - 1, -1);
    if (row % n < n - 1) insert(row + 1, -1);
    if (row / n > 0) insert(row - n, -1);
    if (row / n < n - 1) insert(row + n, -1);
  }
  A->fillComplete();
  return A;
}

/// A·x = b with b all ones, from x = 0.
inline RCP<Problem> unit_load_problem(const RCP<const Operator>& A) {
  const auto b = rcp(new MultiVector(A->getRangeMap(), 1));
  b->putScalar(1);
  return rcp(new Problem(A, rcp(new MultiVector(A->getDomainMap(), 1)), b));
}

/// Prints ‖b − Ax‖ / ‖b‖, and returns the program's exit code.
inline int check_residual(const Problem& problem) {
  const MultiVector& b = *problem.getRHS();
  MultiVector r(b, Teuchos::Copy);
  problem.getOperator()->apply(*problem.getLHS(), r, Teuchos::NO_TRANS, -1, 1);
  const double residual = r.getVector(0)->norm2() / b.getVector(0)->norm2();
  if (b.getMap()->getComm()->getRank() == 0) std::cout << "|b - Ax| / |b| = " << residual << '\n';
  return residual <= 1e-8 ? EXIT_SUCCESS : EXIT_FAILURE;
}
