// Turns the moves of a win into a plan that is not needlessly long. The search plays a card of the
// talon only when it needs it, at the cost of half a pass, and sends cards home that then come
// back. Each change below is kept only if all the moves are still legal.
#pragma once

#include <algorithm>
#include <vector>

#include "klondike/packer.hpp"
#include "klondike_decision/state.hpp"

namespace fewmoves::klondike_decision {

using Moves = std::vector<Move>;

inline bool is_legal(const Deal& deal, const State& state, Move move) {
  const Cards card = only(move.card), room = with_room(state.face_up(), state.stacked);
  const bool is_drawn =
      (state.talon & card) && has(deal.reach(state), deal.place_of(state, move.card));
  if (move.goes_home) {
    return (card & next_in_suit(state.home)) && (is_drawn || (card & state.face_up() & room));
  }
  const Cards returning = deal.take_back ? state.home & ~(state.home >> 4) : 0;
  return (is_drawn || (card & (state.bases | returning))) &&
         (card & deal.fitting(room, state.bases, state.stacked));
}

// Whether the moves from this one on can be made.
inline bool are_legal(const Deal& deal, State state, const Moves& moves, std::size_t first = 0) {
  for (std::size_t i = first; i < moves.size(); ++i) {
    if (!is_legal(deal, state, moves[i])) return false;
    deal.make(state, moves[i]);
  }
  return true;
}

// Where a card goes home and comes back, tries to leave out both moves, or else the first.
inline void drop_round_trips(const Deal& deal, Moves& moves) {
  for (auto back = std::ssize(moves) - 1; back > 0; --back) {
    if (moves[back].goes_home) continue;
    auto home = back - 1;
    while (home >= 0 && moves[home].card != moves[back].card) --home;
    if (home < 0) continue;
    Moves one_less = moves;
    one_less.erase(one_less.begin() + home);
    Moves two_less = one_less;
    two_less.erase(two_less.begin() + back - 1);
    for (const Moves& fewer : {two_less, one_less}) {
      if (!are_legal(deal, deal.start, fewer)) continue;
      moves = fewer;
      back = std::ssize(moves);
      break;
    }
  }
}

inline int draws_before(const Deal& deal, const State& state, Move move) {
  if (!has(state.talon, move.card)) return 0;
  const int place = deal.place_of(state, move.card), size = count(state.talon);
  const int ahead = place - state.waste;
  if (ahead >= 0 && (ahead % deal.draw_size == 0 || place == size)) return deal.draws_for(ahead);
  return deal.draws_for(size - state.waste) + deal.draws_for(place);
}

// At each turn, brings forward the move that needs the fewest draws. Each card's own moves keep
// their order, so that its last one is still the move home.
inline void save_draws(const Deal& deal, Moves& moves) {
  State state = deal.start;
  for (std::size_t turn = 0; turn < moves.size(); deal.make(state, moves[turn++])) {
    int fewest = draws_before(deal, state, moves[turn]);
    const auto first = moves.begin() + turn;
    Cards passed = only(first->card);
    for (auto move = first + 1; fewest && move != moves.end(); ++move) {
      if (has(std::exchange(passed, passed | only(move->card)), move->card)) continue;
      const int draws = draws_before(deal, state, *move);
      if (draws >= fewest || !is_legal(deal, state, *move)) continue;
      std::rotate(first, move, move + 1);
      if (are_legal(deal, state, moves, turn)) {
        fewest = draws;
      } else {
        std::rotate(first, first + 1, move + 1);
      }
    }
  }
}

// Returns a plan in the form of klondike/game.hpp. It names each card's parent, and moves a run
// across to the twin where its parent is to go home.
inline Plan plan_of(const Board& board, Moves moves) {
  const Deal deal(board, kAllOrdered);
  drop_round_trips(deal, moves);
  save_draws(deal, moves);
  klondike::Position at =
      deal.unpack(klondike::Packer({board, {}}).pack(klondike::piles_of(board)));
  Plan plan;
  const auto play = [&](int card, int target) {
    deal.move(at, card, target);
    plan.emplace_back(card, target);
  };
  for (const auto [card, goes_home] : moves) {
    if (goes_home) {
      for (int child : Each{children(only(card))}) {
        if (at.covered_by(only(child)) == only(card)) play(child, lowest(twins(only(card))));
      }
      play(card, freecell::kHome);
    } else {
      play(card,
           has(deal.kings, card) ? freecell::kFloor : lowest(parents(only(card)) & at.exposed));
    }
  }
  return plan;
}

}  // namespace fewmoves::klondike_decision
