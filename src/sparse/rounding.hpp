// Rounding a matrix's values to the type in which they are packed.
#pragma once

#include <cstring>

#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Clears the last bits of the mantissa, and rounds up with the probability that leaves no bias.
template <class Bits, class Real>
PLINTHOS_INLINE Real rounded_at_random(Real value, int cleared_bits, Size seed) {
  const Bits cleared = (Bits{1} << cleared_bits) - 1;
  Bits bits = 0;
  memcpy(&bits, &value, sizeof(bits));
  bits = (bits + (scramble(seed) & cleared)) & ~cleared;
  memcpy(&value, &bits, sizeof(bits));
  return value;
}

struct Rounding {
  bool is_accurate;  ///< see pack_accurately
  Half* remainders;

  /// The value for that place among a part's. Any remainder goes to the same place.
  template <class S>
  PLINTHOS_INLINE S round(double value, Size place) const {
    constexpr int bits_beyond_float = 52 - 23;
    constexpr int bits_beyond_half = 23 - 10;
    if constexpr (std::is_same_v<S, double>) {
      return value;
    } else if constexpr (std::is_same_v<S, float>) {
      return static_cast<float>(
          is_accurate ? rounded_at_random<std::uint64_t>(value, bits_beyond_float, place) : value);
    } else {
      const auto stored = static_cast<Half>(static_cast<float>(value));
      if (!is_accurate) return stored;
      const float rest = static_cast<float>(value - static_cast<float>(stored)) / remainder_unit;
      remainders[place] =
          static_cast<Half>(rounded_at_random<std::uint32_t>(rest, bits_beyond_half, place));
      return stored;
    }
  }
};

}  // namespace plinthos::PLINTHOS_BACKEND
