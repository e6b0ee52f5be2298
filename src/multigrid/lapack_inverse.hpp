// The inverse of a large dense matrix, on the host.
#pragma once

#include <vector>

namespace plinthos {

/// For an n × n matrix whose diagonal is about one: its inverse, or else, where it is singular to
/// within `least_pivot`, its pseudo-inverse.
std::vector<double> lapack_inverse(std::vector<double> matrix, int n, double least_pivot);

}  // namespace plinthos
