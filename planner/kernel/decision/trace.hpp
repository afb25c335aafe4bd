// Recovers the moves between states, by choosing among their positions from the win backwards.
// A position is a state that allows no card two parents.
#pragma once

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "decision/moves.hpp"

namespace fewmoves::decision {

class Trace {
 public:
  Trace(const Moves& moves, const State& end) : position(end), moves_(moves) {}

  // Goes back to a position of `parent`, from one of a child of it after reopening.
  void step_back_to(const State& parent) {
    bool is_found = false;
    moves_.for_each_move(parent, [&](int card, int destination, const State& moved) {
      if (is_found || !step_back_over_safe_moves(moved)) return;
      is_found = true;
      const State before = position_of(narrowed_to_free(parent, card));
      if (destination != kParent) {
        reversed_.emplace_back(card, destination);
      } else if (!Key(before).is_within(Key(position))) {
        reversed_.emplace_back(card, parent_in(position, card));
      }
      position = before;
    });
    if (!is_found) throw std::logic_error("the search stored a move that it cannot repeat");
  }

  // The whole plan, once the position is one of the first stored state.
  Plan finish() {
    if (!step_back_over_safe_moves(moves_.start)) {
      throw std::logic_error("the search stored a start that it cannot repeat");
    }
    return {reversed_.rbegin(), reversed_.rend()};
  }

  State position;

 private:
  // Goes back to a position of `state`, if its safe moves and reopening lead to the present one.
  bool step_back_over_safe_moves(const State& state) {
    Plan moves;
    State settled = state;
    moves_.play_safe_cards(settled, [&](int card) { moves.emplace_back(card, kHome); });
    Key reopened(settled);
    reopened.allow_either_parent(moves_.reopenable(settled));
    if (!Key(position).is_within(reopened)) return false;
    const State start = position_of(state);
    State now = start;
    for (auto [card, home] : moves) now = moves_.lifted(now, card);
    // From the highest rank down, since a card may have to move its child out of the way.
    for (Cards wrong; (wrong = now.first ^ position.first);)
      change_parent(now, highest(wrong), moves);
    reversed_.insert(reversed_.end(), moves.rbegin(), moves.rend());
    position = start;
    return true;
  }

  void change_parent(State& now, int card, Plan& moves) const {
    const Cards child = (moves_.children(only(card), 1) & now.first) |
                        (moves_.children(only(card), 2) & now.second);
    if (child) change_parent(now, lowest(child), moves);
    now.first ^= only(card);
    now.second ^= only(card);
    moves.emplace_back(card, parent_in(now, card));
  }

  // The state's positions in which the card is uncovered.
  State narrowed_to_free(State state, int card) const {
    state.first &= ~moves_.children(only(card), 1);
    state.second &= ~moves_.children(only(card), 2);
    return state;
  }

  // The position of `state` in which each pair of twins lies as in the present one, where it can.
  State position_of(State state) const {
    const Cards open = state.on_either_parent();
    const Cards on_second = position.second | twins(position.second);
    state.first &= ~(open & on_second);
    state.second &= ~(open & ~on_second);
    return state;
  }

  int parent_in(const State& at, int card) const {
    return lowest(moves_.parents(only(card), has(at.first, card) ? 1 : 2));
  }

  const Moves& moves_;
  Plan reversed_;
};

}  // namespace fewmoves::decision
