// How Spider's beam ranks positions: a penalty for each card, by what it lies on.
#pragma once

#include "spider/position.hpp"

namespace fewmoves::spider {

class Disorder {
 public:
  // Stands for the floor of a column, in place of the card below.
  static constexpr Card kFloor = 63;

  explicit Disorder(int ranks) : ranks_(ranks) {
    for (int card = 0; card < 52; ++card) {
      const bool is_king = card / 4 + 1 == ranks;
      for (int below = 0; below < 52; ++below) {
        const int gap = below / 4 - card / 4;
        const int penalty = card + 4 == below ? 0
                            : gap == 1        ? kOffSuit
                                              : kBreak + (gap <= 0) * kInverted;
        penalties_[below][card] = penalty;
        penalties_[below + kFaceDown][card] = penalty + kHidden;
      }
      penalties_[kFloor][card] = kFilled + (is_king ? 0 : kOffSuit);
    }
  }

  int of(Card card, Card below) const { return penalties_[below][card % kFaceDown]; }

  int of(const Position& position) const {
    int total = position.size() / ranks_ * kRun;
    for (int column = 0; column < kMaxColumns; ++column) {
      Card below = kFloor;
      for (int i = 0; i < position.height(column); ++i) {
        total += of(position.cards(column)[i], below);
        below = position.cards(column)[i];
      }
    }
    return total;
  }

  // The change that the move of a run makes.
  int change(const Position& position, const Move& move) const {
    const int start = position.height(move.source) - move.cards;
    const Card* source = position.cards(move.source);
    const int height = position.height(move.target);
    return of(source[start], height ? position.cards(move.target)[height - 1] : kFloor) -
           of(source[start], start ? source[start - 1] : kFloor);
  }

  // The penalty for each move made.
  static constexpr int kMove = 2;

 private:
  static constexpr int kOffSuit = 12;  // One rank lower, but of another suit.
  static constexpr int kBreak = 22;
  static constexpr int kInverted = 4;  // On a card that is no higher.
  static constexpr int kHidden = 3;
  static constexpr int kFilled = 14;  // A column that is not empty.
  static constexpr int kRun = 20;     // A run that is still in play.

  int ranks_;
  std::array<std::array<std::int16_t, 64>, 128> penalties_{};
};

}  // namespace fewmoves::spider
