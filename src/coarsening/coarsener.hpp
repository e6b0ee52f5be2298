// One step of coarsening. A coarsener keeps whatever a setup for new values can use again.
#pragma once

#include <memory>
#include <optional>

#include "coarsening/problem.hpp"
#include "method/method.hpp"
#include "sparse/block_diagonal.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Its matrices may borrow from the coarsener, until that is used again.
struct Coarsened {
  Matrix P;
  Matrix R;
  Problem coarse;
};

class Coarsener {
 public:
  virtual ~Coarsener() = default;

  /// Collective. Nothing, if the coarse problem would be empty or hardly smaller. `smoother` is the
  /// scaling of the level's smoother. The first call reuses nothing, and later ones are for new
  /// values on the same pattern.
  virtual std::optional<Coarsened> coarsen(const Problem& fine, const Scaling& smoother,
                                           Reuse reuse) = 0;

  /// Whether it may be called again.
  virtual bool can_reuse() const = 0;

  /// Frees the largest of the patterns that it keeps. The next call finds them again.
  virtual void save_memory() = 0;
};

std::unique_ptr<Coarsener> make_coarsener(const Exec& exec, const Coarsening& method);

}  // namespace plinthos::PLINTHOS_BACKEND
