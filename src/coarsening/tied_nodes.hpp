// Stiff springs that tie a node to an average of others, as penalty contact and multipoint
// constraints do: A = K + k·CᵀC with C = [I −W]. No block-diagonal smoother can move the others
// alone. In the basis where each tied node follows them, x_tied = W·x_others + (I − ΣW)·y, the
// springs are diagonal.
#pragma once

#include "coarsening/coarsener.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: whether a sample of a definite matrix's rows shows such springs.
bool has_tied_nodes(const Exec& exec, const Problem& problem);

/// Changes to that basis, which has as many unknowns as the old one.
std::unique_ptr<Coarsener> make_tied_coarsener(const Exec& exec);

}  // namespace plinthos::PLINTHOS_BACKEND
