#include "coarsening/coarsener.hpp"

#include "coarsening/aggregation_coarseners.hpp"
#include "coarsening/embedded_space.hpp"
#include "coarsening/given_transfers.hpp"
#include "coarsening/pressure_coarsener.hpp"
#include "coarsening/tied_nodes.hpp"

namespace plinthos::PLINTHOS_BACKEND {

std::unique_ptr<Coarsener> make_coarsener(const Exec& exec, const Coarsening& method) {
  switch (method.space) {
    case CoarseSpace::plain_aggregation:
      return make_plain_aggregation(exec, method);
    case CoarseSpace::upwind_aggregation:
      return make_upwind_aggregation(exec, method);
    case CoarseSpace::field_aggregation:
      return make_field_aggregation(exec, method);
    case CoarseSpace::pressure:
      return make_pressure_coarsener(exec, method);
    case CoarseSpace::given:
      return make_given_coarsener(exec);
    case CoarseSpace::embedded:
      return make_embedded_coarsener(exec);
    case CoarseSpace::tied:
      return make_tied_coarsener(exec);
    case CoarseSpace::smoothed_aggregation:
      break;
  }
  return make_smoothed_aggregation(exec, method);
}

}  // namespace plinthos::PLINTHOS_BACKEND
