// How long an attempt takes. Times are modelled and not measured, so that every run and every rank
// decides alike. They need only be right to a factor of two or three.
#pragma once

#include "policy/attempt.hpp"

namespace plinthos {

struct CostModel {
  double unknowns = 0;
  double entries = 0;  ///< the matrix's stored values
  int ranks = 1;
  bool is_on_gpus = false;

  double setup_seconds(const Attempt& attempt) const;
  double iteration_seconds(const Attempt& attempt) const;

 private:
  double seconds_for(double numbers, double waits) const;
};

}  // namespace plinthos
