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
    case Condition::affordable:
      return false;
    case Condition::always:
      break;
  }
  return true;
}

}  // namespace

std::optional<std::size_t> FallbackChain::last_resort() const {
  if (attempts_.back().when != Condition::affordable) return {};
  return attempts_.size() - 1;
}

std::optional<std::size_t> FallbackChain::find(std::size_t from, const Evidence& evidence) const {
  for (; from < attempts_.size(); ++from) {
    if (holds(attempts_[from].when, evidence)) return from;
  }
  return {};
}

bool FallbackChain::move_on(std::size_t from, const Evidence& evidence) {
  const std::optional<std::size_t> found = find(from, evidence);
  position_ = found.value_or(position_);
  return found.has_value();
}

bool FallbackChain::undo_failed_solve() {
  const std::size_t start = std::exchange(before_solve_, {}).value_or(position_);
  return std::exchange(position_, start) != start;
}

}  // namespace plinthos
