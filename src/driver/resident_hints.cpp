#include "driver/resident_hints.hpp"

#include "exec/stopwatch.hpp"

namespace plinthos::driver {

template <class T>
const T* ResidentHints::bring(const HostArray<T>& items) {
  if (items.empty()) return nullptr;
  const auto bytes = static_cast<Size>(items.size() * sizeof(T));
  void* copy = copies_.emplace_back(session_.allocate(bytes)).get();
  session_.copy(copy, items.data(), bytes);
  return static_cast<const T*>(copy);
}

void ResidentHints::bring(const HostMatrix& matrix, MatrixInput& input) {
  input.offsets = bring(matrix.offsets);
  input.columns = bring(matrix.columns);
  input.values = bring(matrix.values);
}

ResidentHints::ResidentHints(Session& session, const System& system)
    : session_(session), input_(system.near_nullspace()) {
  if (session.backend() == Backend::host) return;
  const Stopwatch clock;
  session.communicator().collectively([&] {
    input_.modes.values = bring(system.nullspace.values);
    input_.coordinates.values = bring(system.coordinates.values);
    input_.fields.values = bring(system.fields.values);
    if (system.schur) bring(*system.schur, *input_.schur);
    if (system.gradient) bring(system.gradient->matrix, input_.gradient->matrix);
    if (system.curl) bring(system.curl->matrix, input_.curl->matrix);
  });
  seconds_ = clock.seconds();
}

}  // namespace plinthos::driver
