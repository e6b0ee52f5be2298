// Reading the Harwell–Boeing format and its successor, Rutherford–Boeing.
#pragma once

#include <memory>
#include <string_view>

#include "io/text_matrix.hpp"

namespace plinthos::io {

/// Whether the third line of a file that starts with `head` names a type of matrix, such as RUA.
bool is_harwell_boeing(std::string_view head);

/// A real, assembled matrix, with any right-hand sides and guesses.
std::unique_ptr<TextMatrix> open_harwell_boeing(LineReader lines);

}  // namespace plinthos::io
