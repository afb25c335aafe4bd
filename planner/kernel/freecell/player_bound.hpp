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
//
// USEFUL CARDS are those of the runs that some cheapest solution of the easier game lifts, and
// those that one sends home for a move. The search below tries only solutions that lift late and
// make free moves at once, but it misses none of them. Given any cheapest solution, let it always
// pick the first card in that solution's order that is not home yet. It then pays for nothing that
// the solution does not, and it cannot pay less, so it pays for the same.
#pragma once

#include <algorithm>

#include "freecell/runs.hpp"
#include "search/dispatch.hpp"
#include "search/memory.hpp"

namespace fewmoves::freecell {

class PlayerBound {
 public:
  // The least cost of the easier game, and its useful cards.
  struct Solution {
    int cost;
    Cards lifted;
    Cards manual;
  };

  PlayerBound(const Deal& deal, MemoryBudget& budget)
      : use_avx2_(deal.reductions.vector_instructions && has_avx2()),
        finds_useful_(deal.reductions.useful_cards),
        known_(kFirstSize, budget),
        cost_as_dealt_(budget),
        max_size_(std::min(kLargestSize, budget.limit_bytes() / 32 / sizeof(Entry))) {
    Layout dealt(deal);
    dealt.load(dealt.start);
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
    dealt.load_runs();
    in_long_runs_ = runs.whole(dealt.linked);
    const Cards lying = dealt.as_dealt & ~runs.whole(dealt.doomed);
    starts_as_dealt_ = run_starts_ & lying;
    for (int card = 0; card < kCardCount; ++card) {
      passed_by_[card] = if_so(has(lying, card), over_[card]) | only(card);
      passed_[card % 4][card / 4 + 1] = passed_[card % 4][card / 4] | passed_by_[card];
    }
    // The table takes as long to fill as the search takes for a sixteenth as many positions.
    const std::size_t side = deal.rules.ranks + 1;
    misses_before_table_ = side * side * side * side / 16;
  }

  // Solves the easier game. If that costs more than `limit`, the answer has only a lower bound on
  // the cost, which is over `limit` too. `at` may hold any position of the deal.
  Solution solve(const Layout& at, Cards home, Cards lying, int limit) {
    const Entry& known = entry_for(home, lying);
    const Solution found =
        known.answers(home, lying, limit) ? known.solution() : solve_afresh(at, home, lying, limit);
    return finds_useful_ ? found : Solution{found.cost, kAll, kAll};
  }

 private:
  // What is known of a position of the easier game. A zeroed entry is correct, since the game costs
  // nothing once no card lies.
  struct Entry {
    Cards lying;
    Cards home : 52;
    Cards cost : 11;
    Cards is_lower_bound : 1;
    Cards lifted;
    Cards manual;

    bool answers(Cards its_home, Cards its_lying, int limit) const {
      return all_hold(lying == its_lying, home == its_home,
                      any_holds(!is_lower_bound, static_cast<int>(cost) > limit));
    }
    Solution solution() const { return {static_cast<int>(cost), lifted, manual}; }
  };

  // A choice of how many cards of each suit are home.
  using Heights = std::array<int, 4>;
  static constexpr int kHeights = 14;
  static constexpr Heights kStrides = {1, kHeights, kHeights* kHeights,
                                       kHeights * kHeights * kHeights};

  static constexpr std::size_t kFirstSize = 1 << 12;
  static constexpr std::size_t kLargestSize = 1 << 18;

  [[gnu::noinline]] Solution solve_afresh(const Layout& at, Cards home, Cards lying, int limit) {
    if (misses_ > known_.size() / 2 && 4 * known_.size() <= max_size_) grow();
    if (cost_as_dealt_.empty() && misses_ > misses_before_table_) {
      dispatch(use_avx2_, [&] { tabulate(at); });
    }
    return remember(home, lying, limit, search(at, home, lying, limit));
  }

  [[gnu::noinline]] Solution search(const Layout& at, Cards home, Cards lying, int limit) {
    return dispatch(use_avx2_, [&] { return branch(at, home, lying, limit); });
  }

  // Branch and bound over the card that goes home next. It follows ties too, for the useful cards.
  Solution branch(const Layout& at, Cards home, Cards lying, int limit) {
    play_free_moves(at, home, lying);
    if (!lying) return {0, 0, 0};
    if (limit < 1) return {1, 0, 0};
    if (const Entry& known = entry_for(home, lying); known.answers(home, lying, limit)) {
      return known.solution();
    }
    const Cards manual = at.manual_cards(home);
    Heights heights;
    for (int suit = 0; suit < 4; ++suit) heights[suit] = count(home & suit_cards(suit));
    const int node = node_at(heights);
    const Cards starts = starts_as_dealt_ & ~passed_at(heights);
    Solution best{kNoCostLimit, 0, 0};
    for (int card : Each{at.due(home) & ~home & at.deck}) {
      Cards lifted = has(lying, card) ? over_[card] & lying : 0;
      if (lifted & run_of_[card]) lifted |= run_of_[card] & lying;
      const int price = count(lifted & run_starts_) + has(manual, card);
      const int rest_limit = std::min(limit, best.cost) - price;
      const Cards still_lying = lying & ~lifted & ~only(card);
      Solution rest{0, 0, 0};
      if (!cost_as_dealt_.empty()) {
        rest.cost = std::max(0, cost_as_dealt_[node + kStrides[card % 4]] -
                                    count(starts & ~passed_by_[card] & ~still_lying));
      }
      if (rest.cost <= rest_limit) {
        rest = search(at, home | only(card), still_lying, rest_limit);
      }
      if (price + rest.cost < best.cost) best = {price + rest.cost, 0, 0};
      if (price + rest.cost == best.cost) {
        best.lifted |= rest.lifted | lifted;
        for (int other : Each{lifted & in_long_runs_}) best.lifted |= run_of_[other];
        best.manual |= rest.manual | (manual & only(card));
      }
    }
    return remember(home, lying, limit, best);
  }

  void play_free_moves(const Layout& at, Cards& home, Cards& lying) const {
    for (Cards before = ~home; before != home && lying;) {
      before = home;
      for (int card : Each{at.safe_cards(home) & at.deck}) {
        home |= Cards{!all_hold(has(lying, card), (over_[card] & lying) != 0)} << card;
      }
      lying &= ~home;
    }
  }

  // Fills `cost_as_dealt_`: for any cards home, the least that is left to pay if no run has been
  // lifted before it had to be. Of the cards that lay at the start, one that goes home *passes*
  // itself and those dealt over it. A run pays when another card is the first to pass its deepest.
  // The easier game pays for that too, unless the run lies no more. So this cost, less one for each
  // such run that is yet to be passed, is a lower bound for the search.
  void tabulate(const Layout& at) {
    cost_as_dealt_.resize(kHeights * kStrides[3]);
    const int ranks = count(at.deck) / 4;
    for (Heights heights = {ranks, ranks, ranks, ranks};;) {
      int axis = 0;
      for (; axis < 4 && heights[axis] == 0; ++axis) heights[axis] = ranks;
      if (axis == 4) return;
      --heights[axis];
      Cards home = 0;
      for (int suit = 0; suit < 4; ++suit) {
        home |= suit_cards(suit) & (only(4 * heights[suit]) - 1);
      }
      const int node = node_at(heights);
      const Cards manual = at.manual_cards(home), starts = starts_as_dealt_ & ~passed_at(heights);
      int least = kNoCostLimit;
      for (int card : Each{at.due(home) & ~home & at.deck}) {
        least = std::min(least, count(passed_by_[card] & ~only(card) & starts) + has(manual, card) +
                                    cost_as_dealt_[node + kStrides[card % 4]]);
      }
      cost_as_dealt_[node] = static_cast<std::uint8_t>(least);
    }
  }

  static int node_at(const Heights& heights) {
    int node = 0;
    for (int suit = 0; suit < 4; ++suit) node += kStrides[suit] * heights[suit];
    return node;
  }

  Cards passed_at(const Heights& heights) const {
    Cards passed = 0;
    for (int suit = 0; suit < 4; ++suit) passed |= passed_[suit][heights[suit]];
    return passed;
  }

  Entry& entry_for(Cards home, Cards lying) {
    return known_[mix(home, lying) & (known_.size() - 1)];
  }

  Solution remember(Cards home, Cards lying, int limit, Solution found) {
    ++misses_;
    entry_for(home, lying) = {
        lying,        home,        static_cast<Cards>(found.cost), found.cost > limit,
        found.lifted, found.manual};
    return found;
  }

  [[gnu::noinline]] void grow() {
    ChargedVector<Entry> old(4 * known_.size(), known_.get_allocator());
    old.swap(known_);
    for (const Entry& entry : old) entry_for(entry.home, entry.lying) = entry;
  }

  bool use_avx2_;
  bool finds_useful_;  // If not, all cards count as useful.
  // Of the deal: the cards over each card, its run, and the deepest card of each run.
  CardSets over_{};
  CardSets run_of_{};
  Cards run_starts_ = 0;
  Cards in_long_runs_ = 0;
  Cards starts_as_dealt_ = 0;  // Those of the runs that lay at the start.
  CardSets passed_by_{};
  Cards passed_[4][kHeights] = {};  // By a suit's cards, up to each height.
  ChargedVector<Entry> known_;
  ChargedVector<std::uint8_t> cost_as_dealt_;  // Empty until the search has been busy for a while.
  std::size_t max_size_;
  std::size_t misses_before_table_;
  std::size_t misses_ = 0;
};

}  // namespace fewmoves::freecell
