// Estimates of the ends of a spectrum.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct RitzValues {
  double least = 0;
  double greatest = 0;
};

/// Collective: the extreme Ritz values of D⁻¹·A after some steps of Lanczos's method, for a
/// symmetric A and a positive diagonal D. They lie inside the spectrum. The start is a constant
/// plus noise, so that smooth modes show early.
RitzValues lanczos(const Exec& exec, const Matrix& A, const Array<double>& diagonal, int steps);

}  // namespace plinthos::PLINTHOS_BACKEND
