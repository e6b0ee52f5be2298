// Telling the text formats apart.
#pragma once

#include <memory>
#include <string>

#include "io/text_matrix.hpp"

namespace plinthos::io {

/// Reads the header of a file in the form of Matrix Market, Harwell–Boeing, Rutherford–Boeing or
/// hypre. A file in a well-known other form is refused with the command that converts it.
std::unique_ptr<TextMatrix> open_text_matrix(const std::string& path);

}  // namespace plinthos::io
