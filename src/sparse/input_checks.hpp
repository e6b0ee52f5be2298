// The limits on a caller's matrix, for the engine and for fronts that read its arrays first.
#pragma once

#include <limits>

#include "comm/communicator.hpp"

namespace plinthos {

/// The most rows, unknowns or blocks on one rank. The largest Index itself marks an overflow.
constexpr Size most_on_a_rank = std::numeric_limits<Index>::max() - 1;

/// Throws if a rank cannot hold so many of `what`. Not collective.
void require_countable(Size count, const char* what);

/// Collective. Throws unless all ranks give the same size, and the engine takes it.
void require_one_block_size(const Communicator& comm, int block_size);

/// The end of a message about a value that lies beyond `limit`: empty, unless it lies so far beyond
/// that it may be two 32-bit integers read as one.
const char* width_hint(GlobalIndex value, GlobalIndex limit);

}  // namespace plinthos
