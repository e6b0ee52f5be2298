// From a method to its tree of preconditioners.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. The result may borrow from the problem, if its traits say so.
std::unique_ptr<Preconditioner> build_preconditioner(const Exec& exec, const Method& method,
                                                     const Problem& problem);

/// Collective: for new values, updates the preconditioner if it can keep what is asked, and else
/// builds it anew. Returns whether it kept anything.
bool update_or_build(const Builder& build, const Method& method, const Problem& problem,
                     Reuse reuse, std::unique_ptr<Preconditioner>& preconditioner);

}  // namespace plinthos::PLINTHOS_BACKEND
