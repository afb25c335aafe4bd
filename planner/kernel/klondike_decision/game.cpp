#include "klondike_decision/game.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <stdexcept>

#include "decision/frontier.hpp"
#include "klondike/steps.hpp"
#include "klondike_decision/plan.hpp"
#include "search/dispatch.hpp"

FEWMOVES_BEGIN_DISPATCHED
#include "klondike_decision/best_first.hpp"
FEWMOVES_END_DISPATCHED

namespace fewmoves::klondike_decision {
namespace {

// EASIER GAMES. Let only the first few cards of the talon need draws, and the others be loose. The
// places of those few do not depend on the others, and a waste that ends beyond them brings none of
// them into reach but the last, which always is. So every real move is still legal, and a position
// that is lost in this game is lost. Loose cards are lazy, so the proof is far shorter, and it is
// mostly the first cards that are hard to reach. This search takes turns with the real one, and
// after each win it starts again with twice as many cards that need draws.
class TwoSearches : public decision::DecisionSearch {
 public:
  TwoSearches(Board board, Reductions reductions, std::size_t memory_bytes)
      : DecisionSearch(memory_bytes), board_(std::move(board)), reductions_(reductions) {}

  std::uint64_t expansions() const override { return expansions_; }
  std::uint64_t effort() override { return expansions(); }
  std::string take_records() override { return {}; }
  int restarts() const override { return 0; }

  Plan plan() override {
    if (!has_plan()) throw std::logic_error("the search has found no plan");
    return plan_of(board_, real_->winning_moves());
  }

 private:
  // The real search wins most deals within its first turn.
  static constexpr std::uint64_t kStatesPerTurn = 256;

  void work(std::uint64_t max_states) override {
    const std::uint64_t turn = expansions() / kStatesPerTurn;
    const std::uint64_t states =
        std::clamp<std::uint64_t>(max_states, 1, (turn + 1) * kStatesPerTurn - expansions());
    if (turn % 2 == 0 || !has_easier_game()) {
      const int ordered = reductions_.lazy_talon && board_.rules.draw == 1 ? 0 : kAllOrdered;
      if (!real_) real_.emplace(board_, ordered, reductions_, budget_);
      outcome_ = run(*real_, states);
      return;
    }
    if (!easier_) easier_.emplace(board_, easier_ordered_, reductions_, budget_);
    const Outcome outcome = run(*easier_, states);
    if (outcome == Outcome::kExhausted) outcome_ = outcome;
    if (outcome == Outcome::kFound) easier_.reset(), easier_ordered_ *= 2;
  }

  bool has_easier_game() const {
    return reductions_.easier_games && reductions_.lazy_talon && board_.rules.draw > 1 &&
           easier_ordered_ < std::ssize(board_.waste) + std::ssize(board_.stock);
  }

  Outcome run(BestFirst& search, std::uint64_t states) {
    const std::uint64_t before = search.expansions();
    const Outcome outcome = dispatch(has_avx2(), [&] { return search.run(states); });
    expansions_ += search.expansions() - before;
    return outcome;
  }

  Board board_;
  Reductions reductions_;
  std::optional<BestFirst> real_, easier_;
  int easier_ordered_ = 4;
  std::uint64_t expansions_ = 0;
};

}  // namespace

std::unique_ptr<decision::DecisionSearch> make_search(const Board& board, Reductions reductions,
                                                      std::size_t memory_bytes) {
  return std::make_unique<TwoSearches>(klondike::checked({board, {}}), reductions, memory_bytes);
}

}  // namespace fewmoves::klondike_decision
