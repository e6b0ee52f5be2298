// Whether a preconditioner that was built for some options serves others.
#pragma once

#include "policy/options.hpp"

namespace plinthos {

/// Whether the two ask for the same preconditioner, whatever they reuse.
bool have_same_method(const PreconditionerOptions& a, const PreconditionerOptions& b);

}  // namespace plinthos
