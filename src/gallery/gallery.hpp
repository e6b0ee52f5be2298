// Model problems of any size, by name.
#pragma once

#include <string>

#include "sparse/host_matrix.hpp"

namespace plinthos::gallery {

/// This rank's even share of the problem NAME:SIZE[:KEY=VALUE...], with sorted columns. The
/// problem does not depend on the number of ranks, and no rank needs to hear from another.
System create(const std::string& spec, int rank = 0, int ranks = 1);

/// A line for each family: its name, and its keywords with their defaults.
std::string describe_families();

}  // namespace plinthos::gallery
