// Host threads for bulk work outside the back ends: fingerprints, staging, model problems.
#pragma once

#include <functional>

#include "exec/types.hpp"

namespace plinthos {

/// Calls body(begin, end) on the consecutive chunks of [0, count), each of `chunk` items but the
/// last, from as many threads as this process may use. The chunks do not depend on the number of
/// threads. An exception from the body reaches the caller.
void for_each_chunk(Size count, Size chunk, const std::function<void(Size, Size)>& body);

}  // namespace plinthos
