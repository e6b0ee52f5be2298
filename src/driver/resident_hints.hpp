// A system's near-nullspace input, in the back end's memory. A timed setup starts with it there, as
// it does with the matrix.
#pragma once

#include <memory>
#include <vector>

#include "session/session.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::driver {

class ResidentHints {
 public:
  /// Collective. It borrows from the system, and must not outlive the session.
  ResidentHints(Session& session, const System& system);

  const NearNullspaceInput& input() const { return input_; }
  double transfer_seconds() const { return seconds_; }

 private:
  template <class T>
  const T* bring(const HostArray<T>& items);
  void bring(const HostMatrix& matrix, MatrixInput& input);

  Session& session_;
  std::vector<std::shared_ptr<void>> copies_;
  NearNullspaceInput input_;
  double seconds_ = 0;
};

}  // namespace plinthos::driver
