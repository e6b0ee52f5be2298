// Plinthos's entries in Teuchos's timers.
#pragma once

#include <Teuchos_TimeMonitor.hpp>

#include <mutex>
#include <optional>
#include <string>

#include "exec/stopwatch.hpp"

namespace plinthos {

/// Times its own life as the counter "`label`: `what`" of Teuchos::TimeMonitor, and so in the
/// stacked timer too. Teuchos's timers are not thread-safe: they see one thread's calls at a time.
class Timer : public Stopwatch {
 public:
  Timer(const std::string& label, const char* what) : lock_(turn(), std::try_to_lock) {
    if (!lock_) return;
    counter_ = Teuchos::TimeMonitor::getNewCounter(label + ": " + what);
    monitor_.emplace(*counter_);
  }

 private:
  static std::recursive_mutex& turn() {
    static std::recursive_mutex mutex;
    return mutex;
  }

  std::unique_lock<std::recursive_mutex> lock_;
  Teuchos::RCP<Teuchos::Time> counter_;
  std::optional<Teuchos::TimeMonitor> monitor_;
};

}  // namespace plinthos
