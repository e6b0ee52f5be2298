#include "driver/progress_line.hpp"

#include <chrono>
#include <cstdio>
#include <utility>

namespace plinthos::driver {

using namespace std::chrono_literals;

ProgressLine::ProgressLine(bool is_shown) {
  if (is_shown) drawer_ = std::thread(&ProgressLine::keep_drawing, this);
}

ProgressLine::~ProgressLine() {
  hide();
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  ending_.notify_one();
  if (drawer_.joinable()) drawer_.join();
}

void ProgressLine::show(std::string activity) {
  const std::lock_guard lock(mutex_);
  activity_ = std::move(activity);
}

void ProgressLine::hide() {
  const std::lock_guard lock(mutex_);
  activity_.clear();
  if (std::exchange(is_drawn_, false)) std::fputs("\r\033[K", stderr);
}

void ProgressLine::keep_drawing() {
  std::unique_lock lock(mutex_);
  for (auto pause = 1000ms; !ending_.wait_for(lock, pause, [&] { return has_ended_; });
       pause = 250ms) {
    if (activity_.empty()) continue;
    // A line that wrapped could not be erased.
    std::fprintf(stderr, "\r%.0f s: %.70s\033[K", clock_.seconds(), activity_.c_str());
    is_drawn_ = true;
  }
}

}  // namespace plinthos::driver
