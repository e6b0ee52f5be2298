// What can be told of a method, or changed in it, without a matrix.
#pragma once

#include <cstdint>
#include <string>

#include "method/method.hpp"

namespace plinthos {

/// Several lambdas as one visitor of a variant.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// Whether `max_levels` has left a last level above the coarse size, which the dense inverse cannot
/// take. It is then solved by one cycle of `remainder`.
bool is_cut_short(const Multigrid& method, std::size_t levels, std::int64_t last_unknowns);
/// The method from that level down, without the limit.
Multigrid remainder(Multigrid method);

/// Whether it is symmetric and definite if the matrix is, as CG needs.
bool is_symmetric(const Method& method);
bool is_symmetric(const Multigrid& method);

/// Whether it works only on a saddle point, in scalars and with its constraints marked.
bool needs_constraints(const Method& method);

/// Whether a part of it runs on the host, whatever the back end.
bool needs_host(const Method& method);

/// Whether any of its coarse spaces is made from a near-nullspace.
bool uses_modes(const Method& method);

/// With fp64 wherever the precision was automatic.
Method in_double_precision(Method method);

/// Whether it can work on several copies of one scalar matrix at once.
bool takes_copies(const Method& method);

/// As a linear operator: with vectors of doubles, and with W-cycles where `replaces_k_cycles`.
Method as_fixed_operator(Method method, bool replaces_k_cycles);

/// As the report names them.
std::string name_of(const Relaxation& method);
std::string name_of(const Multigrid& method);
std::string name_of(const FieldSplit& method);
std::string name_of(const Method& method);

}  // namespace plinthos
