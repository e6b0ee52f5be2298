#include "policy/fallback_chain.hpp"

#include <utility>

namespace plinthos {
namespace {

bool holds(Condition condition, const Evidence& evidence) {
  switch (condition) {
    case Condition::constraints:
      return evidence.has_constraints();
    case Condition::no_constraints:
      return !evidence.has_constraints();
    case Condition::narrow_failure:
      return evidence.suspects_precision;
    case Condition::breakdown:
      return evidence.failure == Status::breakdown;
    case Condition::always:
      break;
  }
  return true;
}

}  // namespace

bool FallbackChain::move_on(std::size_t from, const Evidence& evidence) {
  while (from < attempts_.size() && !holds(attempts_[from].when, evidence)) ++from;
  if (from == attempts_.size()) return false;
  position_ = from;
  return true;
}

bool FallbackChain::undo_failed_solve() {
  const std::size_t start = std::exchange(before_solve_, {}).value_or(position_);
  return std::exchange(position_, start) != start;
}

}  // namespace plinthos
