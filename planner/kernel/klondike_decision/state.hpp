// Klondike with no costs: its states, and the moves of single cards between them.
//
// OPEN PARENTS. Two cards of one rank and colour are twins. A state does not say which of its two
// parents a card lies on, nor which column a king has. No verdict depends on that: if both parents
// are face up and one is bare, the run on the other can move across and back. So a card can be put
// on a parent exactly if more of its parents are face up than have a card on them, and a card can
// be laid bare exactly if the same holds of it and its twin. Such moves across are left out, and so
// are draws: a move may take any card of the talon (the waste and the stock) that draws can reach.
#pragma once

#include <utility>

#include "klondike/position.hpp"

namespace fewmoves::klondike_decision {

using freecell::Cards, freecell::Each, freecell::count, freecell::has, freecell::highest,
    freecell::lowest, freecell::next_in_suit, freecell::only, freecell::suit_cards,
    klondike::children, klondike::parents, klondike::twins;

// The pairs of twins that have more cards among `face_up` than children among `stacked`.
constexpr Cards with_room(Cards face_up, Cards stacked) {
  return ((face_up | twins(face_up)) & ~parents(stacked)) |
         (face_up & twins(face_up) & ~parents(stacked & twins(stacked)));
}

// The pairs of twins that have fewer.
constexpr Cards overloaded(Cards face_up, Cards stacked) {
  return (parents(stacked) & ~(face_up | twins(face_up))) |
         (parents(stacked & twins(stacked)) & ~(face_up & twins(face_up)));
}

// Each card is in one of the five sets.
struct State {
  Cards face_down = 0;
  Cards bases = 0;    // The first face-up card of each column, unless that is a king on the floor.
  Cards stacked = 0;  // The other face-up cards: each lies on a parent, or is a king on the floor.
  Cards talon = 0;
  Cards home = 0;
  int waste = 0;  // How many cards of the talon are in the waste.

  Cards face_up() const { return bases | stacked; }
  Cards unmoved() const { return face_down | bases | talon; }
  bool operator==(const State&) const = default;
};

// A card goes home, or else to a column, with any run that lies on it.
struct Move {
  int card;
  bool goes_home;
};

// Places in the talon, as bits. Place 1 is the bottom of the waste, and the stock follows its top.
using Places = std::uint64_t;

constexpr int kAllOrdered = freecell::kCardCount;

class Deal : public klondike::Layout {
 public:
  // Only the first `ordered` cards of the talon need draws. The others are loose: always in reach.
  Deal(const Board& board, int ordered)
      : Layout({board, {}}), columns_(static_cast<int>(board.columns.size())) {
    Cards in_play = talon_cards, unmoved = talon_cards;
    for (int index = 0; index < columns_; ++index) {
      for (int height = 0; int card : board.columns[index]) {
        in_play |= only(card);
        if (height++ <= board.face_down[index]) unmoved |= only(card);
      }
    }
    start = state_with(unmoved, deck & ~in_play, std::min<int>(board.waste.size(), ordered));
    turn_up(start, std::exchange(start.bases, 0));
    for (int index = 1; index < count(talon_cards); ++index) {
      earlier_[talon_card[index]] = earlier_[talon_card[index - 1]] | only(talon_card[index - 1]);
    }
    for (int index = ordered; index < count(talon_cards); ++index) loose |= only(talon_card[index]);
    for (int place = 0; place < 64; place += draw_size) whole_draws_ |= Places{1} << place;
  }

  State state_with(Cards unmoved, Cards home, int waste) const {
    const Cards dealt = unmoved & ~talon_cards, face_down = cards_under(dealt);
    return {face_down, dealt ^ face_down, deck & ~unmoved & ~home, unmoved ^ dealt, home, waste};
  }

  // The face-down cards that these start on.
  Cards cards_under(Cards cards) const {
    Cards below = 0;
    for (int card : Each{cards}) below |= only(under[card]);
    return below & deck;
  }

  // The places that draws can bring to the top of the waste: in this pass, or in any later one.
  Places reach(const State& state) const {
    const Places last = Places{1} << count(state.talon & ~loose);
    return (whole_draws_ << state.waste | whole_draws_ | last) & (2 * last - 2);
  }

  Cards cards_in_reach(const State& state) const {
    Cards cards = 0;
    Places places = reach(state);
    for (int index = 0; places > 1; ++index) {
      places >>= has(state.talon, talon_card[index]);
      cards |= (places & 1) << talon_card[index];
    }
    return cards & state.talon;
  }

  int place_of(const State& state, int card) const {
    return 1 + count(state.talon & earlier_[card]);
  }

  // Below zero if the kings among `stacked` would not fit.
  int empty_columns(Cards bases, Cards stacked) const {
    return columns_ - count(bases) - count(stacked & kings);
  }

  // The cards that a column would take, given the pairs of twins that have room.
  Cards fitting(Cards room, Cards bases, Cards stacked) const {
    return children(room) | (empty_columns(bases, stacked) > 0 ? kings : 0);
  }

  // Makes a legal move.
  void make(State& state, Move move) const {
    const Cards card = only(move.card);
    if (state.talon & ~loose & card) state.waste = place_of(state, move.card) - 1;
    if (state.bases & card) turn_up(state, cards_under(card));
    state.bases &= ~card, state.stacked &= ~card, state.talon &= ~card, state.home &= ~card;
    (move.goes_home ? state.home : state.stacked) |= card;
  }

  State start;
  Cards loose = 0;

 private:
  void turn_up(State& state, Cards cards) const {
    state.face_down &= ~cards;
    state.stacked |= cards & kings & on_floors;
    state.bases |= cards & ~(kings & on_floors);
  }

  int columns_;
  freecell::CardSets earlier_{};  // The cards before each in the talon.
  Places whole_draws_ = 0;        // The multiples of the draw.
};

}  // namespace fewmoves::klondike_decision
