// The option table as a list for Teuchos's validation.
#pragma once

namespace Teuchos {
class ParameterList;
}

namespace plinthos {

/// What stands for `Output Stream` in that list, which must survive being written as XML.
inline constexpr const char* standard_output = "std::cout";

/// Every key of a solver's list, with its default and help. A number has its own type.
const Teuchos::ParameterList& valid_parameters();

/// The same, and the keys of `Preconditioner` at the top too.
const Teuchos::ParameterList& valid_flat_parameters();

}  // namespace plinthos
