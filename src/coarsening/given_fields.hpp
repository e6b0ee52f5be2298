// What the caller says of a system's fields.
#pragma once

#include <memory>
#include <optional>

#include "sparse/input.hpp"
#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// If the system has constraints, they are the last field.
struct GivenFields {
  Array<Index> of_unknown;
  int count = 0;
  std::optional<Matrix> schur = {};  ///< about minus the Schur complement, on the last field
};

/// Collective: checked copies, or null if no fields are given.
std::shared_ptr<const GivenFields> import_fields(const Exec& exec, const Matrix& A,
                                                 const NearNullspaceInput& input);

}  // namespace plinthos::PLINTHOS_BACKEND
