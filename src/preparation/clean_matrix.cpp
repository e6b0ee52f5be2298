#include "preparation/clean_matrix.hpp"

#include "preparation/asymmetry.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The matrix takes the values of one on the same pattern.
void take_values(Matrix& A, Matrix from) {
  A.values = std::move(from.values);
}

/// Measures the asymmetry, and undoes a scaling that is its cause.
void symmetrise(const Exec& exec, CleanMatrix& matrix, const Modes& modes, ScaledSide side) {
  std::optional<SymmetrisingScale> scale;
  {
    const ScalarReader reader(exec, matrix.A);
    MatrixFacts& facts = matrix.examined.facts;
    const bool is_two_way = measure_asymmetry(exec, matrix.A, reader.view(), facts);
    if (is_two_way && !facts.suits_cg())
      scale = find_symmetrising_scale(exec, matrix.A, reader.view(), modes, side);
  }
  if (!scale) return;
  Matrix candidate = scaled(exec, matrix.A, *scale);
  Examined examined = examine(exec, candidate);
  if (!examined.facts.is_symmetric)
    measure_asymmetry(exec, candidate, ScalarReader(exec, candidate).view(), examined.facts);
  if (!examined.facts.suits_cg()) return;
  take_values(matrix.A, std::move(candidate));
  if (matrix.couplings) take_values(*matrix.couplings, scaled(exec, *matrix.couplings, *scale));
  matrix.examined = std::move(examined);
  matrix.scale = std::move(scale);
}

}  // namespace

CleanMatrix clean(const Exec& exec, const Matrix& given, Examined examined, const Modes& modes,
                  ScaledSide side) {
  Decoupling decoupling = decouple_fixed_rows(exec, given, examined);
  CleanMatrix matrix{given.borrow(), std::move(examined), std::move(decoupling.fixed), {}, {}};
  if (decoupling.split) {
    matrix.A = std::move(decoupling.split->decoupled);
    matrix.couplings = std::move(decoupling.split->couplings);
    matrix.examined = examine(exec, matrix.A);
  }
  if (!matrix.examined.facts.is_symmetric) symmetrise(exec, matrix, modes, side);
  return matrix;
}

}  // namespace plinthos::PLINTHOS_BACKEND
