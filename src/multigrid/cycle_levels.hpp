// The packed and scaled copies of a hierarchy that a cycle works on.
#pragma once

#include <memory>

#include "multigrid/hierarchy.hpp"
#include "multigrid/krylov_cycle.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A level that is solved densely has only its size, and the last has no transfers.
template <class V>
struct CycleLevel {
  Size size = 0;
  PackedMatrix A;
  PackedMatrix P;
  PackedMatrix R;
  std::unique_ptr<Smoother<V>> smoother;
  std::unique_ptr<KrylovSteps<V>> krylov;
};

template <class V>
using CycleLevels = std::vector<CycleLevel<V>>;

/// Collective. It sheds each level of the hierarchy as it goes.
template <class V>
CycleLevels<V> pack_levels(const Exec& exec, Hierarchy& hierarchy, const Recipe& recipe,
                           Storage storage);

}  // namespace plinthos::PLINTHOS_BACKEND
