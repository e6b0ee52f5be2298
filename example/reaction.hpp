// The nonlinear problem -Δu + u³ = f on the unit square. Nothing here knows of Plinthos.
#pragma once

#include "common.hpp"

class Reaction {
 public:
  using Matrix = Tpetra::CrsMatrix<double>;

  RCP<const Map> map() const { return L_->getDomainMap(); }
  static RCP<Matrix> new_jacobian() { return laplacian(n); }

  /// F = L·u + h²·(u³ − f). Returns ‖F‖.
  double residual(const MultiVector& u, MultiVector& F) const {
    constexpr double f = 200;
    L_->apply(u, F);
    const auto values = u.getData(0);
    for (int i = 0; i < values.size(); ++i)
      F.sumIntoLocalValue(i, 0, h2 * (values[i] * values[i] * values[i] - f));
    return F.getVector(0)->norm2();
  }

  /// J = L + 3h²·diag(u²), on the pattern that J has.
  static void jacobian(const MultiVector& u, Matrix& J) {
    J.resumeFill();
    const auto values = u.getData(0);
    for (int i = 0; i < values.size(); ++i) {
      const GO row = u.getMap()->getGlobalElement(i);
      const double diagonal = 4 + 3 * h2 * values[i] * values[i];
      J.replaceGlobalValues(row, 1, &diagonal, &row);
    }
    J.fillComplete();
  }

 private:
  static constexpr GO n = 100;
  static constexpr double h2 = 1.0 / (n + 1) / (n + 1);
  RCP<const Matrix> L_ = laplacian(n);
};
