// The names and values that a list for MueLu may hold.
#pragma once

#include <string>

namespace plinthos {

/// Whether MueLu or Ifpack2 may take this name in this sublist of a preconditioner's list, which is
/// "", "smoother: params" or "user data". Their options come in families, such as "repartition:",
/// which grow with each release, so any name in a family counts.
bool is_muelu_name(const std::string& sublist, const std::string& name);

/// The common option of theirs that `name` misses by a letter or two, or "" if there is none.
std::string misspelt_muelu_name(const std::string& name);

/// Whether MueLu takes this value for a name that Plinthos has too.
bool is_muelu_value(const std::string& name, const std::string& value);

/// Whether a `smoother: type` or a `coarse: type` is one of Amesos2's solvers.
bool is_direct_solver(const std::string& type);

}  // namespace plinthos
