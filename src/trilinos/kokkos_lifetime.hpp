// Kokkos ends the program if one of its arrays is freed after Kokkos::finalize. So an object of
// ours that is destroyed that late leaves its state, which holds Tpetra's arrays, to the process's
// end.
#pragma once

#include <memory>

namespace plinthos {

/// Whether Kokkos has been finalised since the first call.
bool kokkos_has_ended();
/// Keeps it within reach of a leak checker, and never frees it.
void abandon(const void* state);

template <class State>
std::unique_ptr<State> make_state() {
  kokkos_has_ended();
  return std::make_unique<State>();
}

template <class State>
void destroy_state(std::unique_ptr<State> state) {
  if (kokkos_has_ended()) abandon(state.release());
}

}  // namespace plinthos
