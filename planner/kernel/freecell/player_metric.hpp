// The `player` metric with Horne's or Raymond's rule. A plan's cost is the player's moves: its
// detours, and the *manual* moves, which send a card home that the rule does not take.
//
// The certain detours are those of run_metric.hpp. The open cards are those that lie in the easier
// game of player_bound.hpp, whose cost takes the place of the feedback set's size.
//
// Lazy cells (steps.hpp), shortcuts and lazy moves (history.hpp) hold. Their arguments change a
// plan, and the rule may then take a card sooner than it did. That never costs a move. Say 7H is
// gone, and the plan puts 6S on it. Then 6S is due, and goes home for that one move instead. If 5D
// lies on it, or is put on it later, the rule takes 5D as soon as it is uncovered.
//
// Safe moves and tight safe moves are off, since they are no longer free.
//
// WITH NO SLACK only useful cards (player_bound.hpp) move. Take any plan, and note the lying runs
// in which it starts a move, and its manual moves. These solve the easier game, and each doomed run
// needs another move. So if the plan costs no more than the bound, it makes no other moves, and the
// solution is a cheapest one. Dead ends (dead_end.hpp) rest on this.
#pragma once

#include "freecell/player_bound.hpp"
#include "freecell/run_metric.hpp"

namespace fewmoves::freecell {

class PlayerMetric : public RunMetric {
 public:
  static constexpr bool kHasManualMoves = true;

  using Table = PlayerBound;

  void load(Layout& at) {
    load_runs(at, at.as_dealt);
    manual_ = at.manual_cards(at.position.home());
    useful_manual = kAll;
  }

  // Solves the loaded position's easier game, which costs at most `most`, and returns its cost.
  int find_useful(const Layout& at, Table& easier_game, int most, int slack) {
    const auto solution = easier_game.solve(at, at.position.home(), open, most);
    set_useful(slack, solution.lifted);
    useful_manual = solution.manual;
    return solution.cost;
  }

  int cost(const Step& step) const { return step.cost_with(manual_); }

  // Predicts the child's bound. The easier game gets cheaper by at most one for each move that
  // lifts lying cards, dooms their run or is manual. It does so for all of them only if one of its
  // cheapest solutions begins with them, and so only if their cards are all useful.
  Forecast forecast(const Layout& at, const Step& step) const {
    const bool dooms = dooms_a_run(at, step), goes_home = step.target == kHome;
    const Cards card = only(step.card);
    const Cards lifted = (step.dug | (goes_home ? 0 : card)) & open;
    const Cards doomed = if_so(dooms, at.run_to[step.target] & open);
    const Cards manual = goes_home ? card & manual_ : 0;
    return {certain_after(step, dooms),
            count(lifted | manual) + (doomed != 0) -
                ((((lifted | doomed) & ~useful_) | (manual & ~useful_manual)) != 0)};
  }

  // The open cards are all that lie, as the child's easier game is yet to be solved.
  Payers payers_after(const Layout& at, const Successor& next) const {
    const DoomedRuns doomed = doomed_runs_after(at, next.step());
    return {doomed.starters, at.deck & ~next.position.not_as_dealt() & ~doomed.cards};
  }

  Cards useful_manual = 0;  // The cards that a cheapest solution sends home for a move.

 private:
  Cards manual_ = 0;
};

}  // namespace fewmoves::freecell
