// The questions that a program may ask of a matrix. They are collective, and answered on the host.
#pragma once

#include "amgx/matrix.hpp"

namespace plinthos::amgx {

struct Symmetry {
  bool of_pattern = true;
  bool of_values = true;
};

Symmetry symmetry_of(const Matrix& matrix);

/// Whether no scalar row has more off its diagonal than on it.
bool is_diagonally_dominant(const Matrix& matrix);

}  // namespace plinthos::amgx
