// Other solvers' times, which the benchmark compares with.
#pragma once

#include <map>
#include <string>

namespace plinthos::driver {

/// The fastest peer's total milliseconds, for each case that any peer solved.
using PeerTimes = std::map<std::string, double>;

/// Reads a tab-separated file with the columns "case" and "total ms", where "-" is a failure.
PeerTimes read_peer_times(const std::string& path);

}  // namespace plinthos::driver
