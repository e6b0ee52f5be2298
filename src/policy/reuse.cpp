#include "policy/reuse.hpp"

namespace plinthos {
namespace {

/// Keeping the transfers saves about half of a setup, which a quarter more iterations use up. The
/// slack keeps one iteration more or less in a short solve from counting.
constexpr double most_drift = 1.25;
constexpr double drift_slack = 0.2;

/// A kept preconditioner must gain three digits in the iterations that gave a fresh one eight.
constexpr int window_digits = 8;
constexpr int window_slack = 8;
constexpr double least_kept_gain = 1e3;

}  // namespace

Reuse ReuseHistory::choose(Reuse asked, Role role) const {
  if (asked != Reuse::automatic) return asked;
  const bool has_drifted = last_cost_ > most_drift * fresh_cost_ + drift_slack;
  return role == Role::fixed_operator || has_drifted ? Reuse::none : Reuse::transfers;
}

void ReuseHistory::note_fresh_setup() {
  *this = {};
}

void ReuseHistory::note_update(Reuse kept, bool was_asked) {
  kept_ = kept;
  was_asked_ = was_asked;
}

void ReuseHistory::note_solve(int iterations, double digits) {
  if (digits > 1) last_cost_ = iterations / digits;
  if (kept_ == Reuse::none) fresh_cost_ = last_cost_;
}

std::optional<StagnationTest> ReuseHistory::stagnation_test() const {
  if (kept_ == Reuse::none || was_asked_ || fresh_cost_ == 0) return {};
  return StagnationTest{static_cast<int>(window_digits * fresh_cost_) + window_slack,
                        least_kept_gain};
}

}  // namespace plinthos
