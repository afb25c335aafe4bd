// The moves of a state, each made in all the state's positions that allow it.
#pragma once

#include <array>
#include <optional>

#include "decision/game.hpp"
#include "decision/state.hpp"

namespace fewmoves::decision {

using freecell::kCell, freecell::kFloor, freecell::kHome;

// The destination of a move onto whichever of the card's parents are free.
constexpr int kParent = kHome + 1;

class Moves {
 public:
  Moves(const freecell::Deal& deal, Reductions switches)
      : reductions(switches),
        kings(freecell::kAces << 4 * (deal.rules.ranks - 1)),
        cells_(deal.rules.cells),
        columns_(static_cast<int>(deal.columns.size())),
        same_suit_(deal.rules.build == Build::kSuit),
        floor_takes_(deal.rules.fill == Fill::kKings ? kings : kAll) {
    for (int card : deal.cell_cards) start.cells |= only(card);
    start.home = kAll & ~start.cells;
    for (int column = 0; column < columns_; ++column) deal_column(column, deal.columns[column]);
    for (int card = 0; card < kCardCount; ++card) {
      children_[card] = {children(only(card), 1), children(only(card), 2)};
    }
  }

  // The first or second parents of the cards; and the cards whose such parent is one of them.
  Cards parents(Cards cards, int which) const { return other_suit(cards, which) << 4; }
  Cards children(Cards cards, int which) const { return other_suit(cards, which) >> 4; }

  // Calls visit(card, destination, child) for each move. Safe cards are not played yet.
  template <class Visit>
  void for_each_move(const State& state, Visit visit) const {
    for_each_move(state, loose_cards(state), visit);
  }

  // Calls visit(child) for the state after each move and its safe moves.
  template <class Visit>
  void for_each_child(const State& state, Visit visit) const {
    const Cards loose = loose_cards(state), safe = safe_cards(state.home);
    for_each_move(state, loose, [&](int card, int destination, State child) {
      const Cards now_loose = loose | dealt_on_[card];
      if (destination == kHome || (safe & now_loose)) play_safe_cards(child, now_loose, [](int) {});
      visit(child);
    });
  }

  // The position after a move of a plan, or nothing if the move is illegal.
  std::optional<State> after_placing(const State& position, int card, int place) const {
    if (card < 0 || card >= kCardCount || place < 0 || place > kHome) return {};
    const Cards free = loose_cards(position) & ~maybe_covered(position);
    const Cards stays = place == kCell    ? position.cells
                        : place == kFloor ? position.on_floors()
                                          : 0;
    if (has(free & stays, card)) return position;  // It changes one cell or floor for another.
    std::optional<State> next;
    for_each_move(position, [&](int moved, int destination, State child) {
      if (moved != card || destination != (place < kFloor ? kParent : place)) return;
      if (destination == kParent) {
        child.first &= ~only(card) | children(only(place) & free, 1);
        child.second &= ~only(card) | children(only(place) & free, 2);
        if (!has(child.on_parents(), card)) return;
      }
      next = child;
    });
    return next;
  }

  // SAFE MOVES. Sends home each safe card that is uncovered in all the state's positions, and calls
  // played(card). freecell/layout.hpp says why a position that can be won stays so.
  template <class Played>
  void play_safe_cards(State& state, Played played) const {
    play_safe_cards(state, loose_cards(state), played);
  }

  // REOPENING. Returns the cards that can change parents without leaving the state's places, so
  // that the state may allow them either. Say 7H is uncovered and lies on 8S, and 8C is free: then
  // 7H can move over. If 6C lies on 7H, but can itself move over to 7D and back, so can 7H. This
  // adds only positions that can be reached, and saves finding them move by move.
  Cards reopenable(const State& state) const {
    if (!reductions.reopening || !reductions.open_parents) return 0;
    const Cards bases = loose_cards(state) & ~state.cells;
    const Cards candidates = state.on_parents() & ~twins(state.on_parents()) & bases &
                             children(bases, 1) & children(bases, 2);
    Cards movable = 0;
    while (candidates & ~state.on_either_parent() & ~movable) {
      const Cards more =
          candidates & ~maybe_covered({state.first & ~movable, state.second & ~movable});
      if (more == movable) break;
      movable = more;
    }
    return movable;
  }

  // The state's positions in which `card` is uncovered, with that card taken off onto a floor.
  State lifted(const State& state, int card) const {
    return {state.first & ~(only(card) | children_[card][0]),
            state.second & ~(only(card) | children_[card][1]), state.cells & ~only(card),
            state.dealt & ~only(card), state.home};
  }

  Reductions reductions;
  Cards kings;  // The cards of the top rank.
  State start;

 private:
  void deal_column(int column, const std::vector<int>& cards) {
    Cards below = 0;
    for (int card : cards) {
      if (below & parents(only(card), 1)) {
        start.first |= only(card);
      } else if (below & parents(only(card), 2)) {
        start.second |= only(card);
      } else if (below) {
        const int earlier = count(dealt_in_[column]);
        covered_in_[column][earlier + 1] = covered_in_[column][earlier] | below;
        dealt_in_[column] |= only(card);
        dealt_on_[card] = below;
      }
      start.home &= ~only(card);
      below = only(card);
    }
    start.dealt |= dealt_in_[column];
  }

  template <class Visit>
  void for_each_move(const State& state, Cards loose, Visit visit) const {
    const Cards free = loose & ~surely_covered(state), floors = state.on_floors();
    for (int card : Each{free & freecell::next_in_suit(state.home)}) {
      State child = lifted(state, card);
      child.home |= only(card);
      visit(card, kHome, child);
    }
    // If the card's twin may lie on either parent, both are free, and each leaves it the other. If
    // the twin lies on one for sure, only the other is free. So the twin's choice never changes.
    const Cards to_first = children(free & ~state.cells, 1) & ~state.first;
    const Cards to_second = children(free & ~state.cells, 2) & ~state.second;
    const auto land = [&](int card, Cards first, Cards second) {
      State child = lifted(state, card);
      child.first |= first & only(card);
      child.second |= second & only(card);
      visit(card, kParent, child);
    };
    if (reductions.open_parents) [[likely]] {
      for (int card : Each{free & (to_first | to_second)}) {
        land(card, to_first | state.first, to_second | state.second);
      }
    } else {
      for (int card : Each{free & to_first}) land(card, kAll, 0);
      for (int card : Each{free & to_second}) land(card, 0, kAll);
    }
    if (count(floors) < columns_) {
      for (int card : Each{free & floor_takes_ & ~floors}) visit(card, kFloor, lifted(state, card));
    }
    if (count(state.cells) < cells_) {
      for (int card : Each{free & ~state.cells}) {
        State child = lifted(state, card);
        child.cells |= only(card);
        visit(card, kCell, child);
      }
    }
  }

  // `loose` must be loose_cards(state), but may also hold cards that are home.
  template <class Played>
  void play_safe_cards(State& state, Cards loose, Played played) const {
    for (Cards ready;
         (ready = safe_cards(state.home) & loose) && (ready &= ~maybe_covered(state));) {
      for (int card : Each{ready}) {
        loose |= dealt_on_[card];
        state = lifted(state, card);
        state.home |= only(card);
        played(card);
      }
    }
  }

  Cards other_suit(Cards cards, int which) const {
    return same_suit_ ? (which == 1 ? cards : 0) : flip_suits(cards, which);
  }

  // The cards in play that no card covers as dealt. Such cards leave a column from its top down,
  // so their number says which are left.
  Cards loose_cards(const State& state) const {
    Cards covered = state.home;
    for (int column = 0; column < columns_; ++column) {
      covered |= covered_in_[column][count(state.dealt & dealt_in_[column])];
    }
    return kAll & ~covered;
  }

  // The cards that a child lies on in some of the state's positions; and in all of them.
  Cards maybe_covered(const State& state) const {
    return parents(state.first, 1) | parents(state.second, 2);
  }
  Cards surely_covered(const State& state) const {
    const Cards both_twins = state.on_parents() & twins(state.on_parents());
    return parents(state.first & (~state.second | both_twins), 1) |
           parents(state.second & (~state.first | both_twins), 2);
  }

  // Raymond's rule: the due cards whose children and grandchildren are all due.
  Cards safe_cards(Cards home) const {
    if (!reductions.safe_moves) return 0;
    const auto any_parents = [&](Cards cards) {
      return (same_suit_ ? cards : freecell::other_colour(cards)) << 4;
    };
    const Cards due = freecell::next_in_suit(home), wanted = any_parents(kAll & ~due);
    return due & ~home & ~wanted & ~any_parents(wanted);
  }

  int cells_;
  int columns_;
  bool same_suit_;
  Cards floor_takes_;
  // What each card lies on while it is as dealt. Once the card has moved, that is loose or home.
  std::array<Cards, kCardCount> dealt_on_{};
  std::array<std::array<Cards, 2>, kCardCount> children_;  // As first parent, and as second.
  // By column: its cards that are as dealt at the start, and those that the lowest few lie on.
  std::array<Cards, freecell::kMaxColumns> dealt_in_{};
  std::array<std::array<Cards, kCardCount>, freecell::kMaxColumns> covered_in_{};
};

}  // namespace fewmoves::decision
