// The bound under the `player` metric with Horne's or Raymond's rule, where it costs a move to send
// a card home before the rule would. So 7H over 6S costs a move, though it is not doomed.
//
// Each run with a doomed card needs a move of its own, as in run_metric.hpp. For the rest we find
// the exact cost of an easier game. In it, only the *lying* cards are in each other's way: those
// that lie as dealt, in runs with no doomed card. All other cards can be reached at any time.
//
//   - To lift a run, with nothing lying over it, costs one move. Its cards then lie no more.
//   - A due card with nothing lying over it goes home: free if the rule takes it, else for a move.
//
// The easier game gets no dearer if fewer cards lie, or more are home. So a run need be lifted only
// when a card under it is to go home, and a card that can go home free may as well go at once.
//
// The bound is 0 at a win, and no real move lowers it by more than the move costs. So it is
// consistent and admissible:
//
//   - A foundation move is a move of the easier game too, at the same cost.
//   - Any other move takes cards from one run. If that has a doomed card, the count of such runs
//     falls by at most one. If not, the easier game can lift the whole run for one move.
//   - The move may doom the run that it lands on. That adds one to the count, and saves the easier
//     game at most the one move that would lift the run.
#pragma once

#include <algorithm>

#include "freecell/run_metric.hpp"
#include "search/memory.hpp"

namespace fewmoves::freecell {

class PlayerBound {
 public:
  PlayerBound(const Deal& deal, MemoryBudget& budget)
      : uses_easier_game_(deal.reductions.lattice),
        use_avx2_(deal.reductions.vector_instructions && has_avx2()),
        known_(kFirstSize, budget) {
    const Layout dealt(deal);
    const Runs runs(dealt, dealt.start);
    for (const auto& column : deal.columns) {
      Cards over = 0;
      for (auto card = column.rbegin(); card != column.rend(); ++card) {
        over_[*card] = over;
        run_of_[*card] = runs.whole(only(*card));
        over |= only(*card);
        if (!dealt.continues_run(*card)) run_starts_ |= only(*card);
      }
    }
    max_size_ = std::min(kLargestSize, budget.limit_bytes() / 32 / sizeof(Entry));
  }

  // Returns the position's bound. If that is over `limit`, it may return any number over `limit`.
  // `at` may hold any position of the deal.
  int of(const Layout& at, const Position& position, Cards doomed, int limit = kNoCostLimit) {
    const Runs runs(at, position);
    const Cards doomed_runs = runs.whole(doomed);
    const int certain = count(doomed_runs & ~runs.next_over(doomed_runs));
    if (!uses_easier_game_ || certain > limit) return certain;
    if (misses_ > known_.size() && 4 * known_.size() <= max_size_) grow();
    const Cards lying = at.deck & ~position.not_as_dealt() & ~doomed_runs;
    return certain + cost(at, position.home(), lying, limit - certain);
  }

 private:
  // What is known of a position of the easier game. A zeroed entry is correct, since the game costs
  // nothing once no card lies.
  struct Entry {
    Cards lying;
    Cards home : 52;
    Cards cost : 11;
    Cards is_lower_bound : 1;
  };

  static constexpr std::size_t kFirstSize = 1 << 14;
  static constexpr std::size_t kLargestSize = 1 << 22;

  // The cost of the easier game, by branch and bound; or a lower bound on it that is over `limit`.
  [[gnu::noinline]] int cost(const Layout& at, Cards home, Cards lying, int limit) {
    return dispatch(use_avx2_, [&] { return branch(at, home, lying, limit); });
  }

  int branch(const Layout& at, Cards home, Cards lying, int limit) {
    play_free_moves(at, home, lying);
    if (!lying) return 0;
    if (limit < 1) return 1;
    const Entry known = entry_for(home, lying);
    if (known.lying == lying && known.home == home) {
      if (!known.is_lower_bound || static_cast<int>(known.cost) > limit) return known.cost;
    }
    ++misses_;
    const Cards manual = at.manual_cards(home);
    int least = kNoCostLimit;
    for (int card : Each{at.due(home) & ~home & at.deck}) {
      Cards lifted = has(lying, card) ? over_[card] & lying : 0;
      if (lifted & run_of_[card]) lifted |= run_of_[card] & lying;
      const int price = count(lifted & run_starts_) + has(manual, card);
      const int rest_limit = std::min(limit, least - 1) - price;
      const Cards rest = lying & ~lifted & ~only(card);
      const int rest_cost = rest_limit < 0 ? 0 : cost(at, home | only(card), rest, rest_limit);
      least = std::min(least, price + rest_cost);
    }
    entry_for(home, lying) = {lying, home, static_cast<Cards>(least), least > limit};
    return least;
  }

  void play_free_moves(const Layout& at, Cards& home, Cards& lying) const {
    for (Cards before = ~home; before != home && lying;) {
      before = home;
      for (int card : Each{at.safe_cards(home) & at.deck}) {
        home |= Cards{!(has(lying, card) && (over_[card] & lying))} << card;
      }
      lying &= ~home;
    }
  }

  Entry& entry_for(Cards home, Cards lying) {
    return known_[mix(home, lying) & (known_.size() - 1)];
  }

  [[gnu::noinline]] void grow() {
    ChargedVector<Entry> old(4 * known_.size(), known_.get_allocator());
    old.swap(known_);
    for (const Entry& entry : old) entry_for(entry.home, entry.lying) = entry;
  }

  bool uses_easier_game_;
  bool use_avx2_;
  // Of the deal: the cards over each card, its run, and the deepest card of each run.
  CardSets over_{};
  CardSets run_of_{};
  Cards run_starts_ = 0;
  ChargedVector<Entry> known_;
  std::size_t max_size_;
  std::size_t misses_ = 0;
};

}  // namespace fewmoves::freecell
