#include "io/text_matrix.hpp"

namespace plinthos::io {

// MATLAB and NumPy print a table's indices as reals.
GlobalIndex TextMatrix::parse_unusual_integer(std::string_view word, const char* what,
                                              GlobalIndex least, GlobalIndex most) const {
  const double real = to_real(word).value_or(NAN);
  if (real != std::floor(real) || std::abs(real) > 0x1p62)
    lines_.refuse("expected ", what, ", found ", excerpt(word));
  const GlobalIndex value = to_integer(word).value_or(static_cast<GlobalIndex>(real));
  if (value < least || value > most)
    lines_.refuse("expected ", what, " from ", least, " to ", most, ", found ", value);
  return value;
}

void TextMatrix::check_room(GlobalIndex entries, Size entry_bytes) const {
  const std::optional<Size> bytes = lines_.most_bytes();
  if (bytes && entries > *bytes / entry_bytes) {
    lines_.refuse("the header promises ", entries,
                  " entries, more than a file of this size can hold; it may be cut off");
  }
}

void TextMatrix::check_mirrored_shape(int mirror) const {
  if (mirror != 0 && rows_ != columns_)
    lines_.refuse("symmetric storage needs a square matrix, not ", rows_, " x ", columns_);
}

}  // namespace plinthos::io
