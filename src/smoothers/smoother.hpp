#pragma once

#include <utility>

#include "exec/exec.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// An approximate solution, and room for the next one.
template <class V>
struct Iterate {
  V* x;
  V* spare;
  bool is_zero = true;  ///< x is taken to be zero, whatever it holds
  int columns = 1;      ///< only the polynomial smoothers take batches

  /// The spare vector holds the next solution.
  void advance() {
    std::swap(x, spare);
    is_zero = false;
  }
};

enum class Side { before, after };

struct Sweeps {
  int before = 0;
  int after = 0;

  int on(Side side) const { return side == Side::before ? before : after; }
};

/// Works on a level's scaled system, in vectors of type V. With as many sweeps before as after, a
/// cycle on a symmetric matrix is symmetric.
template <class V>
class Smoother {
 public:
  virtual ~Smoother() = default;
  virtual void smooth(const Exec& exec, Side side, const V* b, Iterate<V>& iterate) = 0;
};

}  // namespace plinthos::PLINTHOS_BACKEND
