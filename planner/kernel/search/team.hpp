// Threads that run one job each in lockstep with their caller.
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

class Team {
 public:
  // What a thread holds beside its states: its stack, its heap and the children on their way.
  static constexpr std::size_t kBytesPerThread = std::size_t{1} << 20;

  // As many of the wanted threads as leave most of the memory for states.
  static int affordable(int wanted, std::size_t memory_bytes) {
    return static_cast<int>(
        std::clamp<std::size_t>(memory_bytes / (8 * kBytesPerThread), 1, wanted));
  }

  explicit Team(int size) : failures_(size) {
    try {
      for (int member = 1; member < size; ++member) {
        threads_.emplace_back([this, member] { serve(member); });
      }
    } catch (...) {
      disband();
      throw;
    }
  }
  ~Team() { disband(); }

  // Calls job(member) for every member, and returns once all have finished.
  void run(const std::function<void(int)>& job) {
    job_ = &job;
    working_ = static_cast<int>(threads_.size());
    announce([&] { ++round_; });
    attempt(0);
    await([&] { return working_ == 0; });
    for (auto& failure : failures_) {
      if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
    }
  }

 private:
  void serve(int member) {
    for (unsigned done = 0;; ++done) {
      await([&] { return round_ != done; });
      if (!job_) return;
      attempt(member);
      announce([&] { --working_; });
    }
  }

  void attempt(int member) {
    try {
      (*job_)(member);
    } catch (...) {
      failures_[member] = std::current_exception();
    }
  }

  void disband() {
    job_ = nullptr;
    announce([&] { ++round_; });
    for (auto& thread : threads_) thread.join();
  }

  template <class Change>
  void announce(Change change) {
    std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  // Rounds are shorter than a sleep and a wake-up, so poll for a moment first.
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
