#include "policy/auxiliary_method.hpp"

#include "policy/customise.hpp"
#include "policy/presets.hpp"

namespace plinthos {

AuxiliarySpace auxiliary_space_method(const MultigridOptions& options, Role role) {
  Multigrid preset = definite_multigrid(SystemFacts{});
  // Under a jump in the conductivity, fp16 there triples the iterations.
  preset.fp16_limit = 0;
  Multigrid nodal = customise(std::move(preset), options, /*given_levels=*/0, role);

  AuxiliarySpace method;
  method.smoother = std::get<Relaxation>((*nodal.levels.front().smoother).kind);
  // One relaxation runs on both sides, and CG needs it to be its own adjoint.
  RelaxationType& type = method.smoother.type;
  if (type == RelaxationType::forward_gauss_seidel || type == RelaxationType::backward_gauss_seidel)
    type = RelaxationType::symmetric_gauss_seidel;
  method.precision = nodal.precision;
  method.has_double_vectors = nodal.has_double_vectors;
  method.nodal = Method{std::move(nodal)};
  return method;
}

}  // namespace plinthos
