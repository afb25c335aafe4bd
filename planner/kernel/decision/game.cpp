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
FEWMOVES_END_DISPATCHED

namespace fewmoves::decision {
namespace {

enum class Order { kLayered, kBestFirst };

// Runs either order. When the layered one meets a win, a best-first one takes over for the plan.
class OrderedSearch : public DecisionSearch {
 public:
  OrderedSearch(const Moves& moves, Order order, int threads, std::size_t memory_bytes,
                bool keeps_records)
      : DecisionSearch(memory_bytes),
        moves_(moves),
        order_(order),
        threads_(ThreadPool::affordable(std::max(threads, 1), memory_bytes)) {
    if (keeps_records) records_.emplace(budget_);
  }

  std::uint64_t expansions() const override {
    return earlier_expansions_ + (layered_ ? layered_->expansions() : 0) +
           (best_first_ ? best_first_->expansions() : 0);
  }

  Plan plan() override {
    if (!has_plan()) throw std::logic_error("the search has found no plan");
    return best_first_->plan();
  }

  std::string take_records() override { return records_ ? records_->take() : std::string(); }

 private:
  void work(std::uint64_t max_states) override {
    if (!layered_ && !best_first_) start();
    max_states = std::max<std::uint64_t>(max_states, 1);
    const Outcome outcome =
        layered_ ? layered_->run_round(max_states) : best_first_->run_round(max_states);
    if (layered_ && outcome == Outcome::kFound) return retrace();
    if (layers_before_win_ && outcome == Outcome::kExhausted) {
      throw std::logic_error("the search met a win that it cannot find again");
    }
    outcome_ = outcome;
  }

  void start() {
    budget_.charge((threads_ - 1) * ThreadPool::kBytesPerThread);
    if (order_ == Order::kLayered) {
      layered_.emplace(moves_, threads_, budget_, records_ ? &*records_ : nullptr);
    } else {
      best_first_.emplace(moves_, threads_, budget_);
    }
  }

  void retrace() {
    layers_before_win_.emplace(layered_->layers_before_win());
    earlier_expansions_ = layered_->expansions();
    layered_.reset();
    best_first_.emplace(moves_, threads_, budget_, &*layers_before_win_);
  }

  Moves moves_;
  Order order_;
  int threads_;
  std::optional<RecordStream> records_;
  std::optional<Layered> layered_;
  std::optional<Index> layers_before_win_;
  std::optional<BestFirst> best_first_;
  std::uint64_t earlier_expansions_ = 0;
};

}  // namespace

Decider::Decider(freecell::Deal deal, Reductions reductions)
    : deal_(std::move(deal)), reductions_(reductions) {
  freecell::check(deal_);
}

std::unique_ptr<DecisionSearch> Decider::layered_search(int threads, std::size_t memory_bytes,
                                                        bool keeps_records) const {
  return std::make_unique<OrderedSearch>(Moves(deal_, reductions_), Order::kLayered, threads,
                                         memory_bytes, keeps_records);
}

std::unique_ptr<DecisionSearch> Decider::best_first_search(int threads,
                                                           std::size_t memory_bytes) const {
  return std::make_unique<OrderedSearch>(Moves(deal_, reductions_), Order::kBestFirst, threads,
                                         memory_bytes, false);
}

std::unique_ptr<Search> Decider::shortening(Plan plan, std::size_t memory_bytes) const {
  return std::make_unique<Shortening>(deal_, reductions_, std::move(plan), memory_bytes);
}

}  // namespace fewmoves::decision
