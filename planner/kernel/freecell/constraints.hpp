// Side constraints, and why the search's bound and reductions hold under them.
//
// Each reduction is argued by changing a shortest plan into one that the search tries. The changes
// leave moves out, put a move into a cell off, swap two steps that do not touch each other, or send
// a card straight to a place that it reached in two moves. So no card enters a cell that did not
// before, and no more cards do. Two constraints therefore need nothing more than to be obeyed:
//
//   - NEVER IN CELL. No step digs such a card up.
//   - MOST CELL MOVES. A position counts its moves into cells, and no step passes the cap. Lazy
//     moves swap steps that fill as many cells in either order, so the two orders still meet. A
//     shortcut may fill fewer, which only leaves more for the rest of the plan.
//
// The bound and dead ends ignore both, which only makes their games easier.
//
// The one other change is to send a card home sooner, and that can break HOME BEFORE. Say 5H must
// go home before 2S. Then 2S waits for 5H just as it waits for AS, and the search treats the two
// alike, by widening two words:
//
//   - 2S is not *due* until 5H is home. Safe moves and tight safe moves send only due cards home.
//   - A card that *blocks* 5H blocks 2S too, and all that waits for 2S. So 2S on 4H is doomed.
//
// Lazy moves bring a move home forward only if its card is due by then. In the easier game of the
// dead ends, 2S does not wait.
//
// The arguments ask no more of those words than that a due card can go home once it is uncovered,
// and that to block a card is to block all that wait for it. With no doomed card and no cycle
// some card can always go home, so a bound of zero is still a win.
#pragma once

#include <utility>
#include <vector>

#include "freecell/cards.hpp"

namespace fewmoves::freecell {

struct Constraints {
  Cards never_in_cell = 0;
  std::vector<std::pair<int, int>> home_before;
  int max_cell_moves = -1;  // Negative for no cap.

  bool is_capped() const { return max_cell_moves >= 0; }
  bool any() const { return never_in_cell || !home_before.empty() || is_capped(); }
};

// The order in which cards must go home: that of their suits, and that of the constraints.
class HomeOrder {
 public:
  explicit HomeOrder(const Constraints& constraints) {
    for (int card = 0; card < kCardCount; ++card) from_[card] = kClubs << card & kAll;
    for (auto [first, second] : constraints.home_before) {
      is_circular_ |= has(from_[second], first);
      for (Cards& later : from_) later |= has(later, first) ? from_[second] : 0;
      firsts_ |= only(first);
      seconds_[first] |= only(second);
    }
  }

  // The card and all that cannot go home before it. Nothing, for a place that is not a card.
  Cards from(int card) const { return from_[card]; }

  // The cards that are home, or that wait for no other.
  Cards due(Cards home) const {
    Cards cards = next_in_suit(home);
    if (firsts_) [[unlikely]] {
      for (int first : Each{firsts_ & ~home}) cards &= ~seconds_[first];
    }
    return cards;
  }

  bool is_circular() const { return is_circular_; }

 private:
  Cards firsts_ = 0;
  CardSets from_{};
  CardSets seconds_{};
  bool is_circular_ = false;
};

}  // namespace fewmoves::freecell
