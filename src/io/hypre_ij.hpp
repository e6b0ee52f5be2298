// Reading what HYPRE_IJMatrixPrint and HYPRE_IJVectorPrint write: a text file for each rank.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/text_matrix.hpp"

namespace plinthos::io {

/// NAME.00000, NAME.00001 and so on, each perhaps with .gz. The path is NAME, which is no file
/// itself, or one of these. For any other path there are none.
std::vector<std::string> hypre_parts(const std::string& path);

/// A matrix or a vector. The number of parts need not be the number of ranks.
std::unique_ptr<TextMatrix> open_hypre_ij(const std::vector<std::string>& parts);

}  // namespace plinthos::io
