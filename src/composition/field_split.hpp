// SIMPLE for a saddle point [F G; B C]: y = M_F·r_u, p = M_S·(r_p − B·y), u = y − D⁻¹·G·p.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective.
std::unique_ptr<Preconditioner> make_field_split(const Builder& build, const FieldSplit& method,
                                                 const Problem& problem);

}  // namespace plinthos::PLINTHOS_BACKEND
