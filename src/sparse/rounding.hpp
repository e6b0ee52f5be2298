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

template <class S>
struct Rounded {
  S value;
  Half remainder{};  ///< only of an accurate half
};

/// See pack_accurately. The seed should differ from value to value.
template <class S>
PLINTHOS_INLINE Rounded<S> round_to(double value, bool is_accurate, Size seed) {
  constexpr int bits_beyond_float = 52 - 23;
  constexpr int bits_beyond_half = 23 - 10;
  if constexpr (std::is_same_v<S, double>) {
    return {value};
  } else if constexpr (std::is_same_v<S, float>) {
    return {static_cast<float>(
        is_accurate ? rounded_at_random<std::uint64_t>(value, bits_beyond_float, seed) : value)};
  } else {
    const auto stored = static_cast<Half>(static_cast<float>(value));
    if (!is_accurate) return {stored};
    // The two parts must add up to a float, or their sum would be rounded once more, with a bias.
    const float whole = round_to<float>(value, true, seed).value;
    const float rest = (whole - static_cast<float>(stored)) / remainder_unit;
    return {stored,
            static_cast<Half>(rounded_at_random<std::uint32_t>(rest, bits_beyond_half, seed))};
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
