// The interface that every search and every game offers to Python.
#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>

#include "search/inspector.hpp"
#include "search/memory.hpp"
#include "search/model.hpp"

namespace fewmoves {

enum class Outcome { kRunning, kFound, kExhausted, kOutOfMemory };

class Search {
 public:
  explicit Search(std::size_t memory_bytes) : budget_(memory_bytes) {}
  virtual ~Search() = default;

  // Looks for a plan that costs at most `cost_limit`, for about `seconds` or `states` expansions.
  // States beyond a cost limit are dropped for good, so the smallest cost limit given so far holds.
  Outcome advance(int cost_limit, double seconds, std::uint64_t states) {
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
    const std::uint64_t before = expansions();
    cost_limit_ = std::min(cost_limit_, cost_limit);
    try {
      while (outcome_ == Outcome::kRunning) {
        work(states - (expansions() - before));
        if (expansions() - before >= states || Clock::now() >= deadline) break;
      }
    } catch (const std::bad_alloc&) {
      outcome_ = Outcome::kOutOfMemory;
    }
    return outcome_;
  }

  // Shifts the work from raising the lower bound to finding short plans. Only its order changes.
  virtual void prefer_plans() {}

  // A cost that no plan is below.
  virtual int lower_bound() const = 0;
  virtual std::uint64_t expansions() const = 0;
  // Whether it holds a plan within the cost limit. An exact search may, long before it ends.
  virtual bool has_plan() const { return outcome_ == Outcome::kFound; }
  virtual Plan plan() = 0;
  std::size_t memory_bytes() const { return budget_.used_bytes(); }

 protected:
  // Works for about a millisecond, and for not much more than `max_states` expansions.
  virtual void work(std::uint64_t max_states) = 0;

  MemoryBudget budget_;
  int cost_limit_ = kNoCostLimit;
  Outcome outcome_ = Outcome::kRunning;
};

// Exact searches from positions of one deal, which share what they prove. One runs at a time.
class Series {
 public:
  virtual ~Series() = default;
  virtual std::unique_ptr<Search> exact_search(const Piles& root, int threads,
                                               std::size_t memory_bytes) = 0;
};

class Game {
 public:
  virtual ~Game() = default;
  virtual int root_bound() const = 0;
  virtual std::unique_ptr<Search> exact_search(int threads, std::size_t memory_bytes) const = 0;
  virtual std::unique_ptr<Search> beam_search(std::size_t width, int threads,
                                              std::size_t memory_bytes) const = 0;
  virtual std::unique_ptr<Inspector> inspector() const = 0;
  virtual std::unique_ptr<Series> series(std::size_t /*memory_bytes*/) const {
    throw std::invalid_argument("this game's searches share nothing");
  }
};

}  // namespace fewmoves
