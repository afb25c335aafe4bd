#include "decision/game.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <stdexcept>

#include "search/dispatch.hpp"
#include "search/thread_pool.hpp"

FEWMOVES_BEGIN_DISPATCHED
#include "decision/best_first.hpp"
#include "decision/layered.hpp"
#include "decision/shortening.hpp"
#include "decision/twins.hpp"
#include "decision/ways.hpp"
FEWMOVES_END_DISPATCHED

namespace fewmoves::decision {
namespace {

enum class Order { kLayered, kBestFirst };

// Runs either order. When the layered one meets a win, a best-first one takes over for the plan.
// But if it had joined states the win is in doubt, and it starts again, to join fewer.
template <class Parents>
class OrderedSearch : public DecisionSearch {
 public:
  OrderedSearch(const freecell::Deal& deal, Reductions reductions, Order order, int threads,
                std::size_t memory_bytes, bool keeps_records)
      : DecisionSearch(memory_bytes),
        moves_(deal, reductions),
        order_(order),
        max_relatives_(reductions.joining && reductions.open_parents ? reductions.max_relatives
                                                                     : kNeverJoin),
        threads_(ThreadPool::affordable(std::max(threads, 1), memory_bytes)) {
    if (keeps_records) records_.emplace(budget_);
  }

  std::uint64_t expansions() const override {
    return earlier_expansions_ + (layered_ ? layered_->expansions() : 0) +
           (best_first_ ? best_first_->expansions() : 0);
  }

  std::uint64_t effort() override {
    return expansions() + (best_first_ ? best_first_->extra_effort() : 0);
  }

  Plan plan() override {
    if (!has_plan()) throw std::logic_error("the search has found no plan");
    return best_first_->plan();
  }

  std::string take_records() override { return records_ ? records_->take() : std::string(); }
  int restarts() const override { return restarts_; }

 private:
  void work(std::uint64_t max_states) override {
    if (!layered_ && !best_first_) start();
    max_states = std::max<std::uint64_t>(max_states, 1);
    const Outcome outcome =
        layered_ ? layered_->run_round(max_states) : best_first_->run_round(max_states);
    if (layered_ && outcome == Outcome::kFound) return layered_->is_exact() ? retrace() : restart();
    if (layers_before_win_ && outcome == Outcome::kExhausted) {
      throw std::logic_error("the search met a win that it cannot find again");
    }
    outcome_ = outcome;
  }

  void start() {
    budget_.charge((threads_ - 1) * ThreadPool::kBytesPerThread);
    if (order_ == Order::kLayered) {
      start_layers();
    } else {
      best_first_.emplace(moves_, threads_, budget_);
    }
  }

  void start_layers() {
    layered_.emplace(moves_, threads_, budget_, max_relatives_, records_ ? &*records_ : nullptr);
  }

  void restart() {
    constexpr int kGrowth = 8;
    earlier_expansions_ += layered_->expansions();
    layered_.reset();
    if (records_) records_.emplace(budget_);
    ++restarts_;
    max_relatives_ = std::min(max_relatives_, kNeverJoin / kGrowth) * kGrowth;
    start_layers();
  }

  void retrace() {
    layers_before_win_.emplace(layered_->layers_before_win());
    earlier_expansions_ += layered_->expansions();
    layered_.reset();
    best_first_.emplace(moves_, threads_, budget_, &*layers_before_win_);
  }

  Moves<Parents> moves_;
  Order order_;
  int max_relatives_;
  int restarts_ = 0;
  int threads_;
  std::optional<RecordStream<typename Parents::Key>> records_;
  std::optional<Layered<Parents>> layered_;
  std::optional<Index> layers_before_win_;
  std::optional<BestFirst<Parents>> best_first_;
  std::uint64_t earlier_expansions_ = 0;
};

// Makes the search with the open parents that the building rule needs.
std::unique_ptr<DecisionSearch> make_search(const freecell::Deal& deal, auto... arguments) {
  if (deal.rules.build == Build::kRank)
    return std::make_unique<OrderedSearch<Ways>>(deal, arguments...);
  return std::make_unique<OrderedSearch<Twins>>(deal, arguments...);
}

}  // namespace

Decider::Decider(freecell::Deal deal, Reductions reductions)
    : deal_(std::move(deal)), reductions_(reductions) {
  freecell::check(deal_);
  if (reductions.max_relatives < 1) throw std::invalid_argument("max_relatives must be positive");
}

std::unique_ptr<DecisionSearch> Decider::layered_search(int threads, std::size_t memory_bytes,
                                                        bool keeps_records) const {
  Reductions reductions = reductions_;
  // A certificate must cover the moves off floors too.
  reductions.floors_kept &= !keeps_records;
  return make_search(deal_, reductions, Order::kLayered, threads, memory_bytes, keeps_records);
}

std::unique_ptr<DecisionSearch> Decider::best_first_search(int threads,
                                                           std::size_t memory_bytes) const {
  return make_search(deal_, reductions_, Order::kBestFirst, threads, memory_bytes, false);
}

std::unique_ptr<Search> Decider::shortening(Plan plan, std::size_t memory_bytes) const {
  if (deal_.rules.build == Build::kRank) {
    throw std::invalid_argument("the search near a plan does not take building by rank");
  }
  return std::make_unique<Shortening<Twins>>(deal_, reductions_, std::move(plan), memory_bytes);
}

}  // namespace fewmoves::decision
