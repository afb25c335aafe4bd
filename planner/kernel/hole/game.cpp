#include "hole/game.hpp"

#include <stdexcept>

#include "hole/diver.hpp"
#include "hole/inspector.hpp"

namespace fewmoves::hole {
namespace {

using Answer = Diver::Answer;

constexpr std::uint64_t kDiveStates = 3000;

class DivingSearch : public Search {
 public:
  DivingSearch(const Deal& deal, std::size_t memory_bytes) : Search(memory_bytes), deal_(deal) {}

  std::uint64_t expansions() const override { return diver_ ? diver_->expansions() : 0; }
  Plan plan() override { return diver_->plan(); }

 protected:
  Answer dive(int uses) {
    if (!diver_) diver_.emplace(deal_, budget_);
    return diver_->dive(uses, kDiveStates);
  }
  int max_uses() const { return std::min(cost_limit_, deal_.uses_left); }

 private:
  Deal deal_;
  std::optional<Diver> diver_;
};

// Iterative deepening on the uses of the cell: none, then one, and so on.
class FewestUses : public DivingSearch {
 public:
  using DivingSearch::DivingSearch;
  int lower_bound() const override {
    return outcome_ == Outcome::kExhausted ? cost_limit_ + 1 : uses_;
  }

 private:
  void work(std::uint64_t) override {
    if (uses_ > max_uses()) {
      outcome_ = Outcome::kExhausted;
      return;
    }
    // One search with no limit shows a loss sooner than a search for each limit.
    const bool may_be_lost = !is_winnable_ && uses_ >= 2 && max_uses() == kUnlimited;
    const Answer answer = dive(may_be_lost ? kUnlimited : uses_);
    if (answer == Answer::kGaveUp) return;
    if (may_be_lost) {
      is_winnable_ = answer == Answer::kWon;
      if (!is_winnable_) outcome_ = Outcome::kExhausted;
    } else if (answer == Answer::kWon) {
      outcome_ = Outcome::kFound;
    } else {
      ++uses_;
    }
  }

  int uses_ = 0;
  bool is_winnable_ = false;
};

// Looks for any win within the cost limit, for a fixed number of states.
class BoundedSearch : public DivingSearch {
 public:
  BoundedSearch(const Deal& deal, std::size_t states, std::size_t memory_bytes)
      : DivingSearch(deal, memory_bytes), states_(states) {}
  int lower_bound() const override { return 0; }

 private:
  void work(std::uint64_t) override {
    const Answer answer = cost_limit_ < 0 ? Answer::kLost : dive(max_uses());
    if (answer == Answer::kWon) {
      outcome_ = Outcome::kFound;
    } else if (answer == Answer::kLost || expansions() >= states_) {
      outcome_ = Outcome::kExhausted;
    }
  }

  std::size_t states_;
};

class HoleGame : public Game {
 public:
  explicit HoleGame(Deal deal) : deal_(std::move(deal)) {}

  int root_bound() const override { return 0; }
  std::unique_ptr<Search> exact_search(int, std::size_t memory_bytes) const override {
    return std::make_unique<FewestUses>(deal_, memory_bytes);
  }
  std::unique_ptr<Search> beam_search(std::size_t width, int,
                                      std::size_t memory_bytes) const override {
    return std::make_unique<BoundedSearch>(deal_, 50 * width, memory_bytes);
  }
  std::unique_ptr<Inspector> inspector() const override {
    return std::make_unique<DiveInspector>(deal_);
  }

 private:
  Deal deal_;
};

}  // namespace

std::unique_ptr<Game> make_game(const Board& board, Reductions reductions) {
  const Rules& rules = board.rules;
  const int held = static_cast<int>(board.cell_cards.size());
  Deal deal{.piles = board.columns,
            .hole = board.hole.value() / 4,
            .cell = held ? board.cell_cards[0] / 4 : kNoCard,
            // A card that starts in the cell has used it.
            .uses_left = rules.cell_uses ? *rules.cell_uses - held : rules.cells * kUnlimited,
            .cell_plays_last = rules.cell_plays_last,
            .ranks = rules.ranks,
            .reductions = reductions};
  for (auto& pile : deal.piles) {
    for (int& card : pile) card /= 4;
  }
  const auto is_rank = [&](int rank) { return rank >= 0 && rank < deal.ranks; };
  bool is_valid = deal.ranks >= 3 && deal.ranks <= 13 && deal.piles.size() <= kMaxPiles &&
                  is_rank(deal.hole) && (deal.cell == kNoCard || is_rank(deal.cell));
  int height_bits = 0;
  RankCounts counts{};
  for (const auto& pile : deal.piles) {
    height_bits += std::bit_width(pile.size());
    for (int rank : pile) is_valid = is_valid && is_rank(rank) && ++counts[rank] <= 4;
  }
  if (!is_valid || height_bits > 50) throw std::invalid_argument("not a Black Hole position");
  return std::make_unique<HoleGame>(std::move(deal));
}

}  // namespace fewmoves::hole
