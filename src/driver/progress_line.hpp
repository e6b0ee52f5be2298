#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "exec/stopwatch.hpp"

namespace plinthos::driver {

/// A line on standard error that tells what a long run is doing, and for how long it has run. It
/// appears after a second, is redrawn in place by a thread of its own, and is erased at the end.
class ProgressLine {
 public:
  explicit ProgressLine(bool is_shown);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(std::string activity);
  /// Erases the line until the next `show`, so that something else can be printed.
  void hide();

 private:
  void keep_drawing();

  Stopwatch clock_;
  std::mutex mutex_;
  std::condition_variable ending_;
  std::string activity_;  ///< empty while it is hidden
  bool is_drawn_ = false;
  bool has_ended_ = false;
  std::thread drawer_;
};

}  // namespace plinthos::driver
