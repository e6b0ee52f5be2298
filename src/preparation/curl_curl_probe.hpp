// Recognises a matrix of edge or face elements that came without its gradient.
#pragma once

#include "coarsening/problem.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: whether a fixed share of all error is out of a smoother's reach, as the gradients
/// are under a curl-curl operator, and the curls under a grad-div one. The smooth error of an
/// elliptic operator is a share that shrinks with every step. For most matrices this looks only at
/// a sample of the rows.
bool looks_like_curl_curl(const Exec& exec, const Problem& problem);

}  // namespace plinthos::PLINTHOS_BACKEND
