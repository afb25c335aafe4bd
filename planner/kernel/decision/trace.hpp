// Recovers the moves between states, by choosing among their positions from the win backwards.
#pragma once

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "decision/moves.hpp"

namespace fewmoves::decision {

template <class Parents>
class Trace {
 public:
  using State = typename Moves<Parents>::State;
  using Key = typename Parents::Key;

  explicit Trace(const Moves<Parents>& moves) : moves_(moves), parents_(moves.parents) {}

  // Goes back to a position of `parent`, from one of a child of it after reopening.
  [[gnu::noinline]] void step_back_to(const State& parent) {
    bool is_found = false;
    moves_.for_each_move(parent, [&](int card, int destination, const State& moved) {
      if (is_found || !step_back_over_safe_moves(moved)) return;
      is_found = true;
      State before = parent, rest = position;
      if (!moves_.takes_run(destination)) parents_.uncover(before.choices, card);
      parents_.detach(rest.choices, card);
      before.choices = parents_.position_like(before.choices, rest.choices);
      if (destination != kParent) {
        reversed_.emplace_back(card, destination);
      } else if (!is_within(Key(before))) {
        reversed_.emplace_back(card, parents_.parent_in(position.choices, card));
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

  State position{.home = kAll};

 private:
  bool is_within(const Key& key) const {
    return Key(position).has_places_of(key) && Key(position).is_within(key);
  }

  // Goes back to a position of `state`, if its safe moves and reopening lead to the present one.
  [[gnu::noinline]] bool step_back_over_safe_moves(const State& state) {
    Plan moves;
    State settled = state;
    moves_.play_safe_cards(settled, [&](int card) { moves.emplace_back(card, kHome); });
    Key reopened(settled);
    moves_.reopen(reopened);
    if (!is_within(reopened)) return false;
    parents_.undo_reopening(position.choices, settled.choices, moves_.access(settled), reversed_);
    reversed_.insert(reversed_.end(), moves.rbegin(), moves.rend());
    position = {parents_.position_like(state.choices, position.choices), state.cells, state.dealt,
                state.home};
    return true;
  }

  const Moves<Parents>& moves_;
  const Parents& parents_;
  Plan reversed_;
};

}  // namespace fewmoves::decision
