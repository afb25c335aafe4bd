// A fork-join thread pool. A job has one share for each thread, and the caller is thread 0.
//
// The caller also runs each share that its thread has not begun. On a busy machine a thread may
// wait milliseconds for a core, which is as long as a hundred rounds take.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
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

  explicit ThreadPool(int size) : shares_(size) {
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

  // Calls job(thread) once for each thread's number, and returns once all calls have finished.
  // They may run one after another, so none may wait for another.
  void run(const std::function<void(int)>& job) {
    job_ = &job;
    unfinished_ = static_cast<int>(threads_.size());
    notify([&] {
      for (std::size_t thread = 1; thread < shares_.size(); ++thread) {
        shares_[thread].is_waiting = true;
      }
    });
    run_share(0);
    for (int thread = 1; thread < std::ssize(shares_); ++thread) {
      if (!shares_[thread].claim()) continue;
      run_share(thread);
      --unfinished_;
    }
    // To yield here would give a whole time slice to any other busy process, in every round.
    await([&] { return unfinished_ == 0; }, /*yields=*/false);
    for (Share& share : shares_) {
      if (share.failure) std::rethrow_exception(std::exchange(share.failure, nullptr));
    }
  }

  // Splits the numbers from `first` to before `end` among the threads, in order, and calls
  // job(thread, from, to) with each one's part.
  void split(std::size_t first, std::size_t end, auto job) {
    run([&](int thread) {
      const auto start = [&](int part) { return first + (end - first) * part / size(); };
      job(thread, start(thread), start(thread + 1));
    });
  }

  int size() const { return static_cast<int>(shares_.size()); }

 private:
  struct Share {
    // Returns true to just one of the threads that ask in a round. It reads first, since the
    // share is usually taken, and a write would pull its cache line from the thread that has it.
    bool claim() { return is_waiting && is_waiting.exchange(false); }

    std::atomic<bool> is_waiting{false};
    std::exception_ptr failure;
  };

  void serve(int thread) {
    for (;;) {
      await([&] { return shares_[thread].is_waiting || is_stopping_; }, /*yields=*/true);
      if (is_stopping_) return;
      if (!shares_[thread].claim()) continue;
      run_share(thread);
      notify([&] { --unfinished_; });
    }
  }

  void run_share(int thread) {
    try {
      (*job_)(thread);
    } catch (...) {
      shares_[thread].failure = std::current_exception();
    }
  }

  void stop() {
    notify([&] { is_stopping_ = true; });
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
  void await(Ready ready, bool yields) {
    using Clock = std::chrono::steady_clock;
    for (const auto end = Clock::now() + std::chrono::microseconds(200); Clock::now() < end;) {
      if (ready()) return;
      if (yields) std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, ready);
  }

  const std::function<void(int)>* job_ = nullptr;
  std::atomic<int> unfinished_{0};  // Shares of this round, not counting the caller's own.
  std::atomic<bool> is_stopping_{false};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Share> shares_;
  std::vector<std::thread> threads_;
};

}  // namespace fewmoves
