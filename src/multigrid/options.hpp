#pragma once

#include "coarsening/options.hpp"
#include "smoothers/options.hpp"

namespace plinthos {

enum class CycleType { automatic, v, w, f, k };
/// How the cycle stores its matrices.
enum class Precision { automatic, fp16, fp32, fp64 };

/// The most unknowns that the dense coarse solver takes.
constexpr int largest_dense_size = 2000;

struct MultigridOptions {
  int max_levels = 20;
  int coarse_size = 128;  ///< coarsening stops at this many unknowns, at most largest_dense_size
  bool inverts_coarsest = true;  ///< if not, the coarsest level is only smoothed
  CycleType cycle = CycleType::automatic;
  Precision precision = Precision::automatic;
  CoarseningOptions coarsening;
  SmootherOptions smoother;
};

}  // namespace plinthos
