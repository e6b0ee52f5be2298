#include "policy/outlook.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace plinthos {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// An untried method is expected to need this many iterations if it suits: it was not the first
/// choice. The first choice needs fewer, in a wider precision or with another Krylov method.
constexpr double usual_iterations = 150;
constexpr double mended_iterations = 60;
/// One in two suits, and as few regain their rate after a restart.
constexpr double tries_per_success = 2;

/// Krylov methods speed up as they go, so a rate may fall this much short and still get there.
constexpr double speed_up = 1.5;
/// With nothing else to try, a method goes on unless it needs this many times the iterations left.
constexpr double hopeless_excess = 4;

/// A slower rate is only the noise of a residual that stands still.
constexpr double least_rate = 1e-5;

double expected_seconds(const CostModel& costs, const Attempt& attempt, double iterations) {
  return tries_per_success *
         (costs.setup_seconds(attempt) + iterations * costs.iteration_seconds(attempt));
}

}  // namespace

Outlook::Outlook(const FallbackChain& chain, CostModel costs, double most_direct_seconds,
                 std::function<Forecast()> forecast)
    : chain_(chain),
      costs_(costs),
      most_direct_seconds_(most_direct_seconds),
      make_forecast_(std::move(forecast)) {}

std::optional<std::size_t> Outlook::direct_within(double seconds) {
  const std::optional<std::size_t> position = chain_.last_resort();
  if (!position || position == chain_.position() || ended_.count(*position) > 0) return {};
  if (!forecast_) {
    const Forecast without_fill{costs_.unknowns, costs_.entries};
    if (without_fill.seconds() > seconds) return {};
    forecast_ = without_fill.seconds() > most_direct_seconds_ ? without_fill : make_forecast_();
  }
  return forecast_->is_complete && forecast_->seconds() <= seconds ? position : std::nullopt;
}

/// The direct solve is taken out of turn, and passes over nothing.
std::size_t Outlook::furthest() const {
  const std::size_t position = chain_.position();
  return position == chain_.last_resort() ? furthest_ : std::max(furthest_, position);
}

/// An attempt gets one second turn.
std::optional<Outlook::Choice> Outlook::best_return(double digits_left,
                                                    double most_iterations) const {
  std::optional<Choice> best;
  for (const auto& [position, rate] : rates_) {
    const double iterations = digits_left / rate;
    if (position == chain_.position() || ended_.count(position) != 1) continue;
    if (iterations > most_iterations) continue;
    const Attempt& attempt = chain_.at(position);
    const double seconds = expected_seconds(costs_, attempt, iterations);
    if (!best || seconds < best->seconds) best = {position, seconds};
  }
  return best;
}

/// The next untried attempt, or a return to one that can finish sooner.
std::optional<Outlook::Choice> Outlook::best_iteration(double digits_left, int iterations_left,
                                                       const Evidence& evidence) const {
  const std::optional<Choice> earlier = best_return(digits_left, speed_up * iterations_left);
  const std::optional<std::size_t> next = chain_.find(furthest() + 1, evidence);
  if (!next) return earlier;
  const Attempt& attempt = chain_.at(*next);
  const bool is_mended = attempt.when == Condition::narrow_failure || attempt.keeps_preconditioner;
  const double seconds =
      expected_seconds(costs_, attempt, is_mended ? mended_iterations : usual_iterations);
  return earlier && earlier->seconds < seconds ? earlier : Choice{*next, seconds};
}

bool Outlook::goes_on(const Headway& headway, const Evidence& evidence) {
  if (!headway.digits_per_iteration)
    return (rates_.empty() && ended_.empty()) || !direct_within(never);
  const double rate = rates_[chain_.position()] =
      std::max(*headway.digits_per_iteration, least_rate);
  const double iterations = headway.digits_left / rate;
  const int left = headway.iterations_left;
  if (rate == least_rate || iterations > hopeless_excess * left) return false;
  const std::optional<Choice> other = best_iteration(headway.digits_left, left, evidence);
  const double seconds = iterations * costs_.iteration_seconds(chain_.current());
  if (iterations <= speed_up * left)
    return !(other && other->seconds < seconds) && !direct_within(seconds);
  return !other && !best_return(headway.digits_left, iterations) && !direct_within(never);
}

void Outlook::note_end(int iterations) {
  ended_.insert(chain_.position());
  furthest_ = furthest();
  seconds_spent_ += costs_.setup_seconds(chain_.current()) +
                    iterations * costs_.iteration_seconds(chain_.current());
}

std::optional<std::size_t> Outlook::choose(double digits_left, int iterations_left,
                                           const Evidence& evidence) {
  if (iterations_left <= last_resort_iterations && direct_within(never))
    return chain_.last_resort();
  std::optional<Choice> best = best_iteration(digits_left, iterations_left, evidence);
  // The direct solve is sure. Once the others have cost as much, no further gamble can gain more
  // than it may lose.
  if (const auto direct = direct_within(best ? seconds_spent_ + best->seconds : never))
    return direct;
  if (!best) best = best_return(digits_left, hopeless_excess * iterations_left);
  return best ? std::optional(best->position) : std::nullopt;
}

std::optional<std::size_t> Outlook::choose_cheap_direct() {
  return direct_within(seconds_spent_);
}

std::optional<double> Outlook::iterations_needed(double digits_left) const {
  double fastest = least_rate;
  for (const auto& [position, rate] : rates_) fastest = std::max(fastest, rate);
  return fastest > least_rate ? std::optional(digits_left / fastest) : std::nullopt;
}

std::optional<Forecast> Outlook::refused_direct() const {
  return forecast_ && !forecast_->is_complete ? forecast_ : std::nullopt;
}

}  // namespace plinthos
