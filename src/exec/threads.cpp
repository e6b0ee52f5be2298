#include "exec/threads.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <queue>
#include <thread>

namespace plinthos {
namespace {

constexpr Size most_threads = 12;  // memory bandwidth is spent before this

// The affinity mask is how mpirun and batch systems say which cores are ours.
Size usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// A thread that comes late finds no chunk left, and so nobody need wait for it.
struct Job {
  Size count = 0;
  Size chunk = 1;
  const std::function<void(Size, Size)>* body = nullptr;
  std::atomic<Size> taken{0};
  std::atomic<Size> done{0};
  std::once_flag failing;
  std::exception_ptr failure;
  std::promise<void> finished;

  void work() {
    for (Size begin = 0; (begin = taken.fetch_add(chunk)) < count;) {
      try {
        (*body)(begin, std::min(begin + chunk, count));
      } catch (...) {
        std::call_once(failing, [this] { failure = std::current_exception(); });
      }
      if ((done += chunk) >= count) finished.set_value();
    }
  }
};

/// Threads that sleep between jobs. Starting new ones takes as long as a small solve, and those of
/// OpenMP would spin on cores that other ranks may need.
class Helpers {
 public:
  void invite(const std::shared_ptr<Job>& job, Size count) {
    std::unique_lock lock(mutex_);
    for (; idle_ < invitations_.size() + count && started_ < 2 * most_threads; ++idle_, ++started_)
      std::thread([this] { serve(); }).detach();
    for (Size k = 0; k < count; ++k) invitations_.push(job);
    lock.unlock();  // or they would wake one after another
    news_.notify_all();
  }

 private:
  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);; lock.lock(), ++idle_) {
      news_.wait(lock, [this] { return !invitations_.empty(); });
      const std::shared_ptr<Job> job = std::move(invitations_.front());
      invitations_.pop();
      --idle_;
      lock.unlock();
      job->work();
    }
  }

  std::mutex mutex_;
  std::condition_variable news_;
  std::queue<std::shared_ptr<Job>> invitations_;
  std::size_t idle_ = 0;
  Size started_ = 0;
};

}  // namespace

void for_each_chunk(Size count, Size chunk, const std::function<void(Size, Size)>& body) {
  if (count <= 0) return;
  if (count <= chunk) return body(0, count);
  static Helpers& helpers = *new Helpers;  // its threads outlive the destructors of statics
  const auto job = std::make_shared<Job>();
  job->count = count;
  job->chunk = chunk;
  job->body = &body;
  const std::future<void> finished = job->finished.get_future();
  helpers.invite(job, std::min({usable_cores(), most_threads, (count + chunk - 1) / chunk}) - 1);
  job->work();
  finished.wait();
  if (job->failure) std::rethrow_exception(job->failure);
}

}  // namespace plinthos
