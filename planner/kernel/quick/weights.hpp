// The weights of the quick search's score. The lower a position's score, the sooner it is tried.
//
// experiments/training/fit_quick_search.py fits them. They affect only speed and plans' lengths.
#pragma once

#include <array>

#include "search/board.hpp"

namespace fewmoves::quick {

// What a weight is charged for. A due card is the next of its suit to go home.
enum Feature {
  // In a position.
  kInPlay,       // Each card that is not home.
  kOverDue,      // Each card, for each due card under it.
  kOverNextDue,  // The same for the cards that will be due next.
  kOverLower,    // Each card over one of a lower rank.
  kOverOwnSuit,  // Each card over a lower one of its suit.
  kOffParent,    // Each card that lies on one that is not its parent.
  kFloorRank,    // Each rank by which a run that fills a column starts under a king.
  kInCell,       // Each card in a cell.
  kEmptyColumn,  // Each empty column that can be filled.
  kNoSpace,      // Having no free cell or such column,
  kOneSpace,     // just one,
  kTwoSpaces,    // or just two.
  kUnevenHome,   // Each rank between the lowest due card and the highest.
  kMoveMade,     // Each move of a single card so far, other than home.
  // For the earlier positions that are like it. These drive the search out of a dead region.
  kSameBreaks,    // Each doubling of those with the same cards off their parents.
  kSameProgress,  // Each doubling of those with the same cards under the columns' last runs,
  kStalled,       // and every eighth of those.
  kSameHome,      // Each doubling, from 16 on, of those with the same cards home.
  // For the move that leads to it. These count only until the position is taken.
  kAlike,         // Each earlier child that differs only in which parents its cards lie on,
  kAlikeDoubled,  // and each doubling of those.
  kToHome,
  kToCell,
  kToFloor,
  kLeavesParent,
  kUncoversDue,
  kNearsDue,        // It leaves one card on a due card.
  kNearsFloor,      // It leaves at most one card in its column.
  kUncoversMover,   // The run that it uncovers has a parent to go to.
  kUncoversParent,  // The card that it uncovers takes a card from a cell, or a whole run.
  kCoversParent,    // The same for the card that it covers,
  kBringsParent,    // for a card that it takes out of a cell,
  kHidesParent,     // and for one that it puts in a cell.
  kFeatureCount
};

using Weights = std::array<int, kFeatureCount>;

// One row for each kind of game that `weights_for` tells apart.
inline constexpr Weights kFittedWeights[] = {
#include "quick/weights.inc"
};

inline const Weights& weights_for(const Rules& rules) {
  if (rules.build == Build::kRank) return kFittedWeights[rules.fill == Fill::kNone ? 4 : 3];
  if (rules.build == Build::kSuit) return kFittedWeights[2];
  return kFittedWeights[rules.cells < 3 || rules.fill != Fill::kAny ? 1 : 0];
}

}  // namespace fewmoves::quick
