#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace plinthos::io {

/// The whole of `word` as a decimal integer, if it is one and fits.
std::optional<std::int64_t> to_integer(std::string_view word);

/// The whole of `word` as C or Fortran print a real (1.5e-3, +.5, 1.5D-3, 1.5-103), in any locale.
/// What is too large for a double becomes infinite, and what is too small becomes zero.
std::optional<double> to_real(std::string_view word);

}  // namespace plinthos::io
