// A fork-join thread pool: all its threads run the same job, and the caller is thread 0.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace fewmoves {

class ThreadPool {
 public:
  // What a thread holds beside its states: its stack, its heap and the children on their way.
  static constexpr std::size_t kBytesPerThread = std::size_t{1} << 20;

  // Returns `wanted`, or fewer if so many threads would take over an eighth of the memory.
  static int affordable(int wanted, std::size_t memory_bytes) {
    return static_cast<int>(
        std::clamp<std::size_t>(memory_bytes / (8 * kBytesPerThread), 1, wanted));
  }

  explicit ThreadPool(int size) : failures_(size) {
    try {
      for (int thread = 1; thread < size; ++thread) {
        threads_.emplace_back([this, thread] { serve(thread); });
      }
    } catch (...) {
      stop();
      throw;
    }
  }
  ~ThreadPool() { stop(); }

  // Calls job(thread) on every thread, and returns once all have finished.
  void run(const std::function<void(int)>& job) {
    job_ = &job;
    working_ = static_cast<int>(threads_.size());
    notify([&] { ++round_; });
    run_job(0);
    await([&] { return working_ == 0; });
    for (auto& failure : failures_) {
      if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
    }
  }

 private:
  void serve(int thread) {
    for (unsigned done = 0;; ++done) {
      await([&] { return round_ != done; });
      if (!job_) return;
      run_job(thread);
      notify([&] { --working_; });
    }
  }

  void run_job(int thread) {
    try {
      (*job_)(thread);
    } catch (...) {
      failures_[thread] = std::current_exception();
    }
  }

  void stop() {
    job_ = nullptr;
    notify([&] { ++round_; });
    for (auto& thread : threads_) thread.join();
  }

  template <class Change>
  void notify(Change change) {
    std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  // Waits until ready() holds. It polls first, since most rounds are shorter than a wake-up.
  template <class Ready>
  void await(Ready ready) {
    for (int poll = 0; poll < 400; ++poll) {
      if (ready()) return;
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, ready);
  }

  const std::function<void(int)>* job_ = nullptr;
  std::atomic<unsigned> round_{0};
  std::atomic<int> working_{0};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::exception_ptr> failures_;
  std::vector<std::thread> threads_;
};

}  // namespace fewmoves
