// What the policy knows of a prepared system.
#pragma once

#include <optional>

#include "policy/coupled_facts.hpp"
#include "sparse/matrix_facts.hpp"

namespace plinthos {

/// What a definite matrix shows of its finite elements.
enum class Elements {
  ordinary,
  stretched,
  quadratic,      ///< and their vertices were found
  discontinuous,  ///< and the continuous functions among theirs were found
  tied,           ///< by stiff springs
};

struct SystemFacts {
  MatrixFacts matrix;
  Elements elements = Elements::ordinary;
  int block_size = 1;
  int modes = 0;         ///< the near-nullspace vectors that were given, or made from coordinates
  int given_levels = 0;  ///< those that the caller's own transfers coarsen
  bool has_gradient = false;  ///< so that the unknowns are edges or faces
  bool has_fields = false;    ///< given by the caller
  /// These three only where an Enquiry sought them, and found them.
  std::optional<SplitFacts> split;
  std::optional<int> pressure;  ///< its place in each cell of a reservoir
  bool is_stabilised_flow = false;
  bool has_border = false;  ///< the split's constraints are the dense rows
};

}  // namespace plinthos
