// Where a solver stands among its planned attempts.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "policy/attempt.hpp"

namespace plinthos {

/// What decides whether an attempt's condition holds.
struct Evidence {
  std::function<bool()> has_constraints;  ///< costly the first time, and so asked only if needed
  std::optional<Status> failure = {};     ///< how the last attempt ended
  bool suspects_precision = false;
};

class FallbackChain {
 public:
  explicit FallbackChain(std::vector<Attempt> attempts) : attempts_(std::move(attempts)) {}

  const Attempt& current() const { return attempts_[position_]; }
  const Attempt& first() const { return attempts_.front(); }
  const Attempt& at(std::size_t position) const { return attempts_[position]; }
  std::size_t position() const { return position_; }
  bool is_at_end() const { return position_ + 1 == attempts_.size(); }

  /// The direct solve that ends an automatic plan.
  std::optional<std::size_t> last_resort() const;

  /// The first attempt from this position on whose condition holds.
  std::optional<std::size_t> find(std::size_t from, const Evidence& evidence) const;
  void go_to(std::size_t position) { position_ = position; }
  /// Goes to the one that `find` gives. Without one it stays, and returns false.
  bool move_on(std::size_t from, const Evidence& evidence);

  /// A solve begins. Unless it is confirmed, `undo_failed_solve` comes back to here.
  void begin_solve() { before_solve_ = position_; }
  void confirm() { before_solve_.reset(); }

  /// Falling back in vain says more about that right-hand side than about the matrix. Returns
  /// whether the position changed.
  bool undo_failed_solve();

 private:
  std::vector<Attempt> attempts_;
  std::size_t position_ = 0;
  std::optional<std::size_t> before_solve_;
};

}  // namespace plinthos
