// The vocabulary that every layer shares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace plinthos {

/// A block row, block column or block entry on this rank.
using Index = std::int32_t;
/// A block row or column over all ranks. Each rank owns one consecutive range, in rank order.
using GlobalIndex = std::int64_t;
/// A count of scalars on this rank, or a position among them.
using Size = std::int64_t;

/// Vectors that share a pass over a matrix are interleaved: this many values for each unknown.
constexpr int batch_columns = 8;

enum class Backend { automatic, cuda, host };

/// The time spent in one kernel within one phase, such as "level 1/galerkin".
struct ProfileEntry {
  std::string phase;
  std::string kernel;
  int calls = 0;
  double seconds = 0;
};

}  // namespace plinthos
