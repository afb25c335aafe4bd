// The moves of a state, each made in all the state's positions that allow it.
//
// `Parents` is Twins or Ways, and knows all about the cards that lie on parents. Its `Choices` are
// part of a state, and a position is a state that leaves nothing open.
//
//   parents(cards)               The cards on which one of these may be put.
//   maybe_free(at, cards)        Those of the cards on which no child lies in some position,
//   surely_free(at, cards)       and in any.
//   uncover(at, card)            Keeps the positions in which no child lies on the card.
//   detach(at, card)             Takes the card off its parent, if it has one.
//   attach(at, card, parent)     Puts a detached card on a parent that is free in all positions.
//   for_each_landing(at, cards, bases, visit)
//                                Calls visit(card, land) for each card that can go onto one of the
//                                bases, unless `at` allows that already. The bases must be free in
//                                some position. land(choices) allows the detached card all of
//                                them, and the parents that it had.
//   reopen(key, access)          See Moves::reopen.
//   undo_reopening(position, before, access, reversed)
//                                Goes back to a position of `before`, and appends the moves undone.
//   position_like(at, model)     A position of `at` in which the cards lie as they do in the model.
//   parent_in(position, card)
//
// Its `Key` is a state as it is stored. Of two keys with the same places:
//
//   is_within(other)             Whether the other stands for every position that this does.
//   merge(other)                 See StateSet::absorb. Returns whether the key has grown.
//   join(other)                  Allows each rank all that the other does too.
//   openness()                   Grows with the number of positions.
#pragma once

#include <array>
#include <optional>

#include "decision/game.hpp"
#include "decision/state.hpp"

namespace fewmoves::decision {

using freecell::kCell, freecell::kFloor, freecell::kHome;

// The destination of a move onto whichever of the card's parents are free.
constexpr int kParent = kHome + 1;

template <class Parents>
class Moves {
 public:
  using State = decision::State<typename Parents::Choices>;
  using Key = typename Parents::Key;

  Moves(const freecell::Deal& deal, Reductions switches)
      : reductions(switches),
        parents(deal.rules.build),
        kings(freecell::kAces << 4 * (deal.rules.ranks - 1)),
        cells_(deal.rules.cells),
        columns_(static_cast<int>(deal.columns.size())),
        carries_runs_(!deal.rules.runs_need_room),
        floor_takes_(freecell::fillers(deal.rules)) {
    for (int card : deal.cell_cards) start.cells |= only(card);
    start.home = kAll & ~start.cells;
    for (int column = 0; column < columns_; ++column) deal_column(column, deal.columns[column]);
  }

  // Calls visit(card, destination, child) for each move. Safe cards are not played yet.
  template <class Visit>
  void for_each_move(const State& state, Visit visit) const {
    for_each_move(state, loose_cards(state), visit);
  }

  // Calls visit(child) for the state after each move and its safe moves.
  template <class Visit>
  void for_each_child(const State& state, Visit visit) const {
    const Cards loose = loose_cards(state), safe = safe_cards(state.home);
    for_each_move(state, loose, [&](int card, int destination, State& child) {
      const Cards now_loose = loose | dealt_on_[card];
      if (destination == kHome || (safe & now_loose)) play_safe_cards(child, now_loose, [](int) {});
      visit(child);
    });
  }

  // The position after a move of a plan, or nothing if the move is illegal.
  std::optional<State> after_placing(const State& position, int card, int place) const {
    if (card < 0 || card >= kCardCount || place < 0 || place > kHome) return {};
    const Cards free = parents.surely_free(position.choices, loose_cards(position));
    if (!has(takes_run(place) ? carried_cards(position) : free, card)) return {};
    State next = taken(position, card, place);
    bool is_legal;
    if (place == kHome) {
      is_legal = has(freecell::next_in_suit(position.home), card);
      next.home |= only(card);
    } else if (place == kCell) {
      is_legal = count(position.cells) < cells_;
      next.cells |= only(card);
    } else if (place == kFloor) {
      is_legal = has(floor_takes_, card) && count(position.on_floors()) < columns_;
    } else {
      is_legal = has(parents.parents(only(card)) & free & ~position.cells, place);
      if (is_legal) parents.attach(next.choices, card, place);
    }
    return is_legal ? std::optional(next) : std::nullopt;
  }

  // SAFE MOVES. Sends home each safe card that is uncovered in all the state's positions, and calls
  // played(card). Every card that could ever lie above a safe card is due. So a win can do without
  // it: what would be put on it goes home instead, be it a card or a run. That only leaves more
  // room, whichever cards may fill a column.
  template <class Played>
  void play_safe_cards(State& state, Played played) const {
    play_safe_cards(state, loose_cards(state), played);
  }

  // REOPENING. Lets cards change parents, as far as they can without leaving the state's places.
  // This adds only positions that can be reached, and saves finding them move by move.
  void reopen(Key& key) const {
    if (reductions.reopening && reductions.open_parents) parents.reopen(key, access(key.state()));
  }

  Access access(const State& state) const {
    return {loose_cards(state) & ~state.cells, carries_runs_ ? carried_cards(state) : 0};
  }

  bool has_empty_column(const State& state) const { return count(state.on_floors()) < columns_; }

  // Whether a card that moves there takes along what lies on it.
  bool takes_run(int destination) const {
    return carries_runs_ && destination != kHome && destination != kCell;
  }

  // The state's positions in which `card` can leave for there, with that card taken off.
  State taken(State state, int card, int destination) const {
    if (!takes_run(destination)) parents.uncover(state.choices, card);
    parents.detach(state.choices, card);
    state.cells &= ~only(card);
    state.dealt &= ~only(card);
    return state;
  }

  Reductions reductions;
  Parents parents;
  Cards kings;  // The cards of the top rank.
  State start;
  // For ranking states: the cards that were dealt above each card, above one of a lower rank, and
  // above a lower one of their own suit.
  std::array<Cards, kCardCount> dealt_over{};
  Cards dealt_over_lower = 0, dealt_over_own_suit = 0;

 private:
  // A column's cards that are as dealt leave it from the top down, so their number says which are
  // left.
  struct Column {
    Cards dealt = 0;
    // By that number: the cards that they lie on, and the cards under them at any depth.
    std::array<Cards, kCardCount> covered{}, pinned{};
  };

  void deal_column(int index, const std::vector<int>& cards) {
    Column& column = dealt_columns_[index];
    Cards below = 0, all_below = 0;
    for (int card : cards) {
      for (int other : Each{all_below}) dealt_over[other] |= only(card);
      if (lowest(all_below) / 4 < card / 4) dealt_over_lower |= only(card);
      if (lowest(all_below & freecell::suit_cards(card % 4)) < card)
        dealt_over_own_suit |= only(card);
      if (below & parents.parents(only(card))) {
        parents.attach(start.choices, card, lowest(below));
      } else if (below) {
        const int earlier = count(column.dealt);
        column.covered[earlier + 1] = column.covered[earlier] | below;
        column.pinned[earlier + 1] = all_below;
        column.dealt |= only(card);
        dealt_on_[card] = below;
      }
      all_below |= below = only(card);
    }
    start.home &= ~all_below;
    start.dealt |= column.dealt;
  }

  template <class Visit>
  void for_each_move(const State& state, Cards loose, Visit visit) const {
    const Cards free = parents.maybe_free(state.choices, loose), floors = state.on_floors();
    for (int card : Each{free & freecell::next_in_suit(state.home)}) {
      State child = taken(state, card, kHome);
      child.home |= only(card);
      visit(card, kHome, child);
    }
    // FLOORS KEPT. Once all the cards that may fill a column are on floors or home, emptying one
    // gains nothing. A win can then leave each card on its floor until it goes home: whatever was
    // to lie on it still can, and the parent or the cell that it was to take stays free.
    const bool keeps_floors = reductions.floors_kept && !(floor_takes_ & ~floors & ~state.home);
    const Cards leaving = keeps_floors ? ~floors : kAll;
    const Cards movable = (carries_runs_ ? carried_cards(state) : free) & leaving;
    const Cards bases = free & ~state.cells;
    if (reductions.open_parents) [[likely]] {
      parents.for_each_landing(state.choices, movable, bases, [&](int card, auto land) {
        State child = taken(state, card, kParent);
        land(child.choices);
        visit(card, kParent, child);
      });
    } else {
      for (int card : Each{movable}) {
        for (int base : Each{bases & parents.parents(only(card))}) {
          State child = taken(state, card, kParent);
          parents.attach(child.choices, card, base);
          visit(card, kParent, child);
        }
      }
    }
    if (count(floors) < columns_) {
      for (int card : Each{movable & floor_takes_ & ~floors}) {
        State child = taken(state, card, kFloor);
        visit(card, kFloor, child);
      }
    }
    if (count(state.cells) < cells_) {
      for (int card : Each{free & leaving & ~state.cells}) {
        State child = taken(state, card, kCell);
        child.cells |= only(card);
        visit(card, kCell, child);
      }
    }
  }

  // `loose` must be loose_cards(state), but may also hold cards that are home.
  template <class Played>
  void play_safe_cards(State& state, Cards loose, Played played) const {
    for (Cards ready; (ready = safe_cards(state.home) & loose) &&
                      (ready = parents.surely_free(state.choices, ready));) {
      for (int card : Each{ready}) {
        loose |= dealt_on_[card];
        parents.detach(state.choices, card);
        state.cells &= ~only(card);
        state.dealt &= ~only(card);
        state.home |= only(card);
        played(card);
      }
    }
  }

  // The cards in play that no card covers as dealt.
  Cards loose_cards(const State& state) const { return all_but(&Column::covered, state); }
  // The cards in play with no such card anywhere above them. Whatever lies on one is a run.
  Cards carried_cards(const State& state) const { return all_but(&Column::pinned, state); }

  Cards all_but(std::array<Cards, kCardCount> Column::* table, const State& state) const {
    Cards cards = state.home;
    for (int index = 0; index < columns_; ++index) {
      const Column& column = dealt_columns_[index];
      cards |= (column.*table)[count(state.dealt & column.dealt)];
    }
    return kAll & ~cards;
  }

  // Raymond's rule: the due cards whose children and grandchildren are all due. Any card that could
  // lie higher up is then home.
  Cards safe_cards(Cards home) const {
    if (!reductions.safe_moves) return 0;
    const Cards due = freecell::next_in_suit(home), wanted = parents.parents(kAll & ~due);
    return due & ~home & ~wanted & ~parents.parents(wanted);
  }

  int cells_;
  int columns_;
  bool carries_runs_;
  Cards floor_takes_;
  // What each card lies on while it is as dealt. Once the card has moved, that is loose or home.
  std::array<Cards, kCardCount> dealt_on_{};
  std::array<Column, freecell::kMaxColumns> dealt_columns_{};
};

}  // namespace fewmoves::decision
