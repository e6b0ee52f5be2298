// When a method falls short of its pace: whether it goes on, and which takes over. Each choice is
// for the least predicted time to finish.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "direct/forecast.hpp"
#include "krylov/headway.hpp"
#include "policy/cost_model.hpp"
#include "policy/fallback_chain.hpp"

namespace plinthos {

/// Follows one solve. An attempt is named by its position in the chain.
class Outlook {
 public:
  /// `forecast` is for the chain's direct solve. It is costly, and so is asked at most once, and
  /// only where the matrix's size alone does not rule that solve out.
  Outlook(const FallbackChain& chain, CostModel costs, double most_direct_seconds,
          std::function<Forecast()> forecast);

  /// Whether the chain's current attempt should go on at this rate.
  bool goes_on(const Headway& headway, const Evidence& evidence);

  /// The current attempt has ended, or did not fit, after so many iterations.
  void note_end(int iterations);

  /// The attempt to go on with, which may be an earlier one. None if nothing will do.
  std::optional<std::size_t> choose(double digits_left, int iterations_left,
                                    const Evidence& evidence);

  /// The direct solve, if it is untried and takes no longer than the solve has so far.
  std::optional<std::size_t> choose_cheap_direct();

  /// The iterations that the fastest of the rates seen would need.
  std::optional<double> iterations_needed(double digits_left) const;

  /// If the direct solve was considered and is out of reach, what is known of its cost.
  std::optional<Forecast> refused_direct() const;

 private:
  struct Choice {
    std::size_t position;
    double seconds;
  };
  std::optional<Choice> best_iteration(double digits_left, int iterations_left,
                                       const Evidence& evidence) const;
  std::optional<Choice> best_return(double digits_left, double most_iterations) const;
  std::size_t furthest() const;
  std::optional<std::size_t> direct_within(double seconds);

  const FallbackChain& chain_;
  CostModel costs_;
  double most_direct_seconds_;
  std::function<Forecast()> make_forecast_;
  std::optional<Forecast> forecast_;
  std::size_t furthest_ = 0;             ///< all attempts up to here are tried or passed over
  std::map<std::size_t, double> rates_;  ///< the last digits per iteration of each slow attempt
  std::multiset<std::size_t> ended_;
  double seconds_spent_ = 0;
};

}  // namespace plinthos
