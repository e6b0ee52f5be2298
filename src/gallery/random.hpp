// Random numbers that depend only on their position, so that any thread or rank can draw any.
#pragma once

#include <cstdint>

#include "exec/types.hpp"

namespace plinthos::gallery {

/// One sequence for each use. The values are the seeds, and so part of the problems' definition.
enum class Stream : std::uint8_t { rhs, permeability, jitter, shuffle, stiffness, diffusivity };

/// Output number `position` of SplitMix64, as a double in [0, 1).
inline double uniform(Stream stream, GlobalIndex position) {
  std::uint64_t z = static_cast<std::uint64_t>(position + 1) * 0x9E3779B97F4A7C15U +
                    static_cast<std::uint64_t>(stream);
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
  return static_cast<double>(static_cast<std::int64_t>((z ^ (z >> 31)) >> 11)) * 0x1p-53;
}

}  // namespace plinthos::gallery
