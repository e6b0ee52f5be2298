// Stokes flow in a duct, on a staggered grid and in Thyra's blocks. Nothing here knows of Plinthos.
#pragma once

#include <Thyra_DefaultBlockedLinearOp.hpp>
#include <Thyra_MultiVectorStdOps.hpp>
#include <Thyra_TpetraThyraWrappers.hpp>
#include <Thyra_VectorStdOps.hpp>
#include <Tpetra_RowMatrixTransposer.hpp>

#include "common.hpp"

using ThyraOperator = RCP<const Thyra::LinearOpBase<double>>;

/// [F Bᵀ; B 0] on n by n cells. Each cell owns the velocities on its right and upper faces, where
/// the fluid may leave.
inline ThyraOperator blocked_stokes(GO n) {
  using Matrix = Tpetra::CrsMatrix<double>;
  const auto cells = rcp(new Map(n * n, 0, Tpetra::getDefaultComm()));
  const GO first = cells->getMinGlobalIndex();
  const GO count = cells->getMaxGlobalIndex() + 1 - first;
  const auto faces = rcp(new Map(2 * n * n, 2 * count, 0, cells->getComm()));
  const auto F = rcp(new Matrix(faces, 9));
  const auto B = rcp(new Matrix(cells, 4));
  const auto add = [](Matrix& A, GO row, GO column, double value) {
    A.insertGlobalValues(row, 1, &value, &column);
  };
  for (GO cell = first; cell < first + count; ++cell) {
    for (const int axis : {0, 1}) {
      const GO step = axis == 0 ? 1 : n;
      const GO position = cell / step % n;
      add(*B, cell, 2 * cell + axis, 1);
      if (position > 0) add(*B, cell, 2 * (cell - step) + axis, -1);
      for (const GO face : {2 * cell, 2 * cell + 1}) {
        add(*F, face, face, position + 1 < n ? 2 : 1);
        if (position > 0) add(*F, face, face - 2 * step, -1);
        if (position + 1 < n) add(*F, face, face + 2 * step, -1);
      }
    }
  }
  F->fillComplete();
  B->fillComplete(faces, cells);
  const auto wrap = [](const RCP<const Operator>& A) { return Thyra::createConstLinearOp(A); };
  const auto G = Tpetra::RowMatrixTransposer<double>(B).createTranspose();
  return Thyra::block2x2<double>(wrap(F), wrap(G), wrap(B), Teuchos::null);
}

/// Solves A·x = 1 from zero, prints ‖b − Ax‖ / ‖b‖, and returns the program's exit code.
template <class Solver>
int solve_and_check(const Thyra::LinearOpBase<double>& A, const Solver& solver) {
  const auto b = Thyra::createMember(A.range());
  const auto x = Thyra::createMember(A.domain());
  Thyra::assign(b.ptr(), 1.0);
  Thyra::assign(x.ptr(), 0.0);
  const auto status = solver.solve(Thyra::NOTRANS, *b, x.ptr());
  const double b_norm = Thyra::norm_2(*b);
  A.apply(Thyra::NOTRANS, *x, b.ptr(), -1, 1);
  const double residual = Thyra::norm_2(*b) / b_norm;
  if (Tpetra::getDefaultComm()->getRank() == 0)
    std::cout << status.message << "\n|b - Ax| / |b| = " << residual << '\n';
  return residual <= 1e-8 ? EXIT_SUCCESS : EXIT_FAILURE;
}
