// What Plinthos's own headers need from the library. Applications do not call it.
#pragma once

#include <Teuchos_ParameterList.hpp>

#include <string>

namespace Plinthos::Details {

/// Throws the exception that all bad input gets.
[[noreturn]] void refuse(const std::string& cause);

/// Every parameter, with its default and help.
const Teuchos::ParameterList& validParameters();

/// A solver's or a preconditioner's list as a solver's. Throws if a parameter is refused.
Teuchos::ParameterList checkedSolverList(const Teuchos::ParameterList& list);

}  // namespace Plinthos::Details
