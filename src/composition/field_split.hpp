// Block preconditioners for a saddle point [F G; B C], from M_F ≈ F⁻¹ and M_S ≈ (C − B·F⁻¹·G)⁻¹.
//
//   diagonal          p = ±M_S·r_p,          u = M_F·r_u
//   upper triangular  p = M_S·r_p,           u = M_F·(r_u − G·p)
//   full              p = M_S·(r_p − B·y),   u = M_F·(r_u − G·p),   where y = M_F·r_u
//   SIMPLE, bordered  p = M_S·(r_p − B·y),   u = y − Y·p,           where Y ≈ F⁻¹·G
//
// See Benzi, Golub and Liesen, "Numerical solution of saddle point problems", section 10.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective.
std::unique_ptr<Preconditioner> make_field_split(const Builder& build, const FieldSplit& method,
                                                 const Problem& problem);

}  // namespace plinthos::PLINTHOS_BACKEND
