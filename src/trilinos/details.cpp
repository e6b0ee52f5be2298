#include "Plinthos_Details.hpp"
#include "exec/error.hpp"
#include "trilinos/configuration.hpp"
#include "trilinos/solver_list.hpp"
#include "trilinos/valid_list.hpp"

namespace Plinthos::Details {

void refuse(const std::string& cause) {
  throw plinthos::InputError(cause);
}

const Teuchos::ParameterList& validParameters() {
  return plinthos::valid_parameters();
}

Teuchos::ParameterList checkedSolverList(const Teuchos::ParameterList& list) {
  Teuchos::ParameterList solvers = plinthos::as_solver_list(list);
  plinthos::Configuration().with(solvers);
  return solvers;
}

}  // namespace Plinthos::Details
