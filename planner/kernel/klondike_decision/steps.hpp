// The steps of the search: one move, with those that it needs and those that are then forced.
//
// Some moves are lazy: they are made only when another needs them. Let a state's distance be the
// fewest other moves in any of its wins. The comments below show that a state that can be won has a
// step that lowers its distance, and that forced moves never raise it. So a search that takes every
// step of every state finds a win if there is one.
#pragma once

#include "klondike/steps.hpp"
#include "klondike_decision/game.hpp"
#include "klondike_decision/state.hpp"

namespace fewmoves::klondike_decision {

struct Step {
  Move move;
  Cards fetched;  // The cards that first come to the columns, from the talon or from home.
};

class Steps {
 public:
  Steps(const Deal& deal, const Reductions& reductions)
      : deal_(deal),
        plays_safe_cards_(reductions.safe_moves),
        are_returns_lazy_(reductions.lazy_returns && deal.take_back) {}

  // Whether the lowest card in play can go home, again and again, to the end.
  bool is_won(const State& state) const {
    return !state.face_down && !(state.talon & ~deal_.loose);
  }

  // LAZY TALON, LAZY RETURNS. The lazy moves are those back from home, and those of the talon's
  // loose cards, as all are with a draw of one. They only add cards to the columns, or to the
  // foundations. Take a win, and its first move that is not lazy. Of the lazy moves before it, it
  // needs those that send lower cards of its suit home, and those that bring parents for cards that
  // would have too few, which `for_each_way` finds. The others can as well be made just after it,
  // from the highest rank down: each then finds all the parents that it had.
  template <class Visit>
  void for_each_step(const State& state, Visit visit) const {
    const Cards lazy_talon = state.talon & deal_.loose;
    const Cards spare = lazy_talon | (are_returns_lazy_ ? state.home : 0);
    const Cards drawn = deal_.cards_in_reach(state);
    const Cards returning = deal_.take_back ? state.home & ~(state.home >> 4) & ~spare : 0;
    Cards passed = state.home;
    while (const Cards more = next_in_suit(passed) & lazy_talon & ~passed) passed |= more;

    const Cards may_fit = children(state.face_up() | spare) | deal_.kings;
    for (int card : Each{(state.bases | drawn | returning) & may_fit}) {
      for_each_way(state, {card, false}, spare, visit);
    }
    for (int card : Each{(state.face_up() | drawn) & next_in_suit(passed)}) {
      for_each_way(state, {card, true}, spare, visit);
    }
  }

  // Returns the state after the step, and calls note(move) for each of its moves.
  template <class Note>
  State after(State state, Step step, Note note) const {
    const auto make = [&](Move move) { deal_.make(state, move), note(move); };
    for (Cards rest = step.fetched; rest; rest ^= only(highest(rest))) make({highest(rest), false});
    if (const int card = step.move.card; step.move.goes_home) {
      for (int lower : Each{state.talon & suit_cards(card % 4) & (only(card) - 1)}) {
        make({lower, true});
      }
    }
    make(step.move);
    return settled(state, note);
  }

  // Returns the state after its forced moves. Where returns are lazy, a stacked card goes home
  // whenever it can: a lazy move would undo that, so the distance does not rise.
  //
  // SAFE MOVES. klondike/steps.hpp says which cards are safe: all that could lie on one is due, and
  // safe too. Change a win so that each goes home as soon as it is face up or leaves the talon, and
  // never comes back. Every other move is still legal, and none is added. But a card that left the
  // talon early would change what draws can reach, so only loose ones are taken from there.
  template <class Note>
  State settled(State state, Note note) const {
    for (;;) {
      const Cards free = (state.face_up() & with_room(state.face_up(), state.stacked)) |
                         (state.talon & deal_.loose);
      const Cards forced = free & next_in_suit(state.home) &
                           ((plays_safe_cards_ ? klondike::safe_cards(deal_, state.home) : 0) |
                            (are_returns_lazy_ ? state.stacked : 0));
      if (!forced) return state;
      const Move move{lowest(forced), true};
      deal_.make(state, move);
      note(move);
    }
  }

 private:
  // Visits the steps with this move. While a pair of twins has too many children, one of the two
  // must have come to the columns, and if from home, then after the higher cards of its suit.
  template <class Visit>
  void for_each_way(const State& state, Move move, Cards spare, Visit& visit) const {
    const Cards leaving = move.goes_home ? only(move.card) : 0, landing = only(move.card) ^ leaving;
    // Each choice replaces an entry by at most two, which have more cards.
    std::array<Cards, freecell::kCardCount + 1> pending;
    pending[0] = 0;
    for (int size = 1; size > 0;) {
      const Cards fetched = pending[--size];
      // A card that leaves can bear no child, but keeps its own parent until the others have come.
      const Cards stacked = state.stacked | fetched | landing;
      if (deal_.empty_columns(state.bases, stacked) < 0) continue;
      const Cards needed = overloaded((state.bases | stacked) & ~leaving, stacked) & deal_.deck;
      if (!needed) {
        visit(Step{move, fetched});
        continue;
      }
      const Cards first = only(lowest(needed));
      for (int card : Each{(first | twins(first)) & spare & ~fetched}) {
        const Cards over = has(state.home, card) ? state.home & suit_cards(card % 4) : 0;
        pending[size++] = fetched | only(card) | (over & -only(card));
      }
    }
  }

  const Deal& deal_;
  bool plays_safe_cards_;
  bool are_returns_lazy_;
};

}  // namespace fewmoves::klondike_decision
