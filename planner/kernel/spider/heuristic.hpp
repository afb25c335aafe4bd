// The score by which Spider's beam ranks positions: a guess at the moves still to come.
//
// A rough score is a penalty for each run, by what it lies on. A full one adds the output of a
// small network, whose weights experiments/training/fit_spider.py fits. No proof depends on either.
#pragma once

#include "search/network.hpp"
#include "spider/features.hpp"

namespace fewmoves::spider {

// What one move adds to a score.
constexpr int kMoveScore = 48;

// In the order of `Footing`. A king is best on the floor, and cannot lie on a higher card.
inline int penalty(Footing footing, bool is_king) {
  constexpr std::uint8_t kPenalties[2][8] = {{112, 64, 76, 94, 94, 110, 110, 0},
                                             {88, 0, 0, 0, 0, 150, 150, 0}};
  return kPenalties[is_king][footing];
}

inline int rough_score(const Layout& at) {
  int total = 0;
  for (int i = 0; i < at.run_count(); ++i) {
    total += penalty(at.runs[i].footing, at.runs[i].first / 4 == at.outlook.king);
  }
  return total;
}

// What the move of a run adds to the rough score. `king` is the highest rank.
inline int rough_change(const Position& position, const Move& move, int king) {
  const int start = position.height(move.source) - move.cards;
  const int height = position.height(move.target);
  const Card* source = position.cards(move.source);
  const auto penalty_on = [&](Card below) {
    return penalty(footing_of(source[start], below), rank_of(source[start]) == king);
  };
  return penalty_on(height ? position.cards(move.target)[height - 1] : kFloor) -
         penalty_on(start ? source[start - 1] : kFloor);
}

// A hash that similar positions share. A break is a run on a card that it could not be moved to.
inline std::uint32_t similarity_hash(const Layout& at, Likeness likeness) {
  const auto is_break = [](const Layout::Run& run) { return run.footing > kOnNextRank; };
  std::uint64_t hash = 0;
  for (int column = 0; column < at.outlook.columns; ++column) {
    const auto first = at.runs.begin() + at.starts[column];
    const auto end = at.runs.begin() + at.starts[column + 1];
    hash = hash * 61 + (likeness == Likeness::kRuns     ? end - first
                        : likeness == Likeness::kBreaks ? std::count_if(first, end, is_break)
                                                        : at.face_down[column]);
  }
  return static_cast<std::uint32_t>(mix(hash, 0));
}

using Network = fewmoves::Network<Features>;

inline constexpr Network kFittedNetwork = {
#include "spider/weights.inc"
};

}  // namespace fewmoves::spider
