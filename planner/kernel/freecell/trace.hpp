// Recovers the moves along a path of positions. A move is a card and the place that it goes to.
#pragma once

#include <optional>
#include <stdexcept>

#include "freecell/successor.hpp"

namespace fewmoves::freecell {

inline void trace_cell_moves(const Layout& at, Cards dug, Plan& plan) {
  for (int top : Each{at.exposed}) {
    for (int card = top; has(dug, card); card = at.under[card]) plan.emplace_back(card, kCell);
  }
}

template <bool kRuns>
Plan trace_step(const Layout& at, const Reductions& reductions, const Position& end) {
  std::optional<Plan> shortest;
  int least_cost = 0;
  Steps<kRuns>(at, reductions).for_each([&](const Step& step) {
    Plan plan;
    trace_cell_moves(at, step.dug, plan);
    plan.emplace_back(step.card, step.target);
    Successor next(at, step);
    next.play([&](Cards ready) {
      const bool is_forced = at.autoplay != Autoplay::kNone;
      const Cards cards = ready & (is_forced ? at.safe_cards(next.position.home()) : end.home());
      for (int card : Each{cards}) plan.emplace_back(card, kHome);
      return cards;
    });
    const int cost = step.cost_with(at.manual_cards(at.position.home()));
    if (Key(next.position) == Key(end) && (!shortest || cost < least_cost)) {
      shortest = plan;
      least_cost = cost;
    }
  });
  if (!shortest) throw std::logic_error("the search stored a step that it cannot repeat");
  return *shortest;
}

// Sends cards home until none can go.
inline void play_out(Layout& at, Position position, Plan& plan) {
  for (;;) {
    at.load(position);
    const Cards ready = (at.exposed | position.in_cells()) & at.due(position.home());
    if (!ready) return;
    plan.emplace_back(lowest(ready), kHome);
    position.send_home(only(lowest(ready)));
  }
}

// Returns the moves along the path and on to the win. Its last position must need no detour.
template <bool kRuns>
Plan trace(Layout& at, const Reductions& reductions, const std::vector<Key>& path) {
  Plan plan;
  for (std::size_t i = 1; i < path.size(); ++i) {
    at.load(path[i - 1].position());
    if (kRuns) at.load_runs();
    const Plan moves = trace_step<kRuns>(at, reductions, path[i].position());
    plan.insert(plan.end(), moves.begin(), moves.end());
  }
  play_out(at, path.back().position(), plan);
  return plan;
}

}  // namespace fewmoves::freecell
