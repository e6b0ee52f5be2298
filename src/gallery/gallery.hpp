// Model problems of any size, by name.
#pragma once

#include <string>

#include "sparse/host_matrix.hpp"

namespace plinthos::gallery {

/// This rank's share of the problem NAME:SIZE[:KEY=VALUE...], with sorted columns. No rank needs
/// to hear from another. The number of ranks only renumbers the nodes, and only with cut=boxes.
System create(const std::string& spec, int rank = 0, int ranks = 1);

/// A line for each family: its name, and its keywords with their defaults.
std::string describe_families();

}  // namespace plinthos::gallery
