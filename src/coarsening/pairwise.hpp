// Aggregation by matching pairs, again and again.
#pragma once

#include "coarsening/aggregates.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Starts with each node alone. Every call is collective.
class Pairing {
 public:
  /// Unless it `keeps_islands`, an aggregate with no coupling to another is given up.
  Pairing(const Exec& exec, const Matrix& A, const Strength& strength, bool keeps_islands);

  /// Merges each aggregate with the one that it is most coupled to, which about doubles them.
  void merge();
  /// After at least one merge.
  Aggregates aggregates() const;

 private:
  const Exec& exec_;
  bool keeps_islands_;
  SharedHalo nodes_;
  Matrix weights_;  ///< between the aggregates so far
  Matrix members_;  ///< from them to the nodes
};

}  // namespace plinthos::PLINTHOS_BACKEND
