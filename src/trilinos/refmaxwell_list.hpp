// What a list that was written for MueLu's RefMaxwell holds beyond one for MueLu itself.
#pragma once

#include <string>
#include <vector>

namespace Teuchos {
class ParameterList;
}

namespace plinthos {

bool is_refmaxwell_matrix(const std::string& name);

/// Moves the gradient and the curl of the sublist `Preconditioner` into its user data, under the
/// names D0 and D1, and removes the mass matrices, which Plinthos has no use for. Returns the names
/// of the options that describe RefMaxwell's own transfers and hierarchies.
std::vector<std::string> adopt_refmaxwell_list(Teuchos::ParameterList& amg);

}  // namespace plinthos
