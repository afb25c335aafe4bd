// The heuristic score, by which the searches rank positions of equal cost: a guess at the detours
// still to come, in 64ths.
//
// A rough score is linear. A full one adds the output of a small network, whose weights
// experiments/training/fit_heuristic.py fits. No proof depends on either.
#pragma once

#include "freecell/features.hpp"
#include "search/network.hpp"

namespace fewmoves::freecell {

constexpr int kDetour = 64;

// How many cards must go home before the cards in the cells can.
inline int cell_wait(const Position& position) {
  int wait = 0;
  for (int card : Each{position.in_cells()}) {
    wait += count(~position.home() & suit_cards(card % 4) & (only(card) - 1));
  }
  return wait;
}

// The linear score. It needs no layout, so it is quick enough for every child.
inline int rough_score(const Position& position, Cards exposed, int bound) {
  return kDetour * bound + 28 * count(position.in_cells()) + 3 * cell_wait(position) +
         52 * count(exposed) - 10 * count(position.home());
}

constexpr int kMinRoughScore = -10 * kCardCount;

inline constexpr Network kFittedNetwork = {
#include "freecell/weights.inc"
};

}  // namespace fewmoves::freecell
