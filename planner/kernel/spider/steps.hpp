// The steps of Spider's beam: a move together with those that go with it, and the hash after it.
#pragma once

#include <optional>

#include "spider/heuristic.hpp"

namespace fewmoves::spider {

// Removes finished runs, unless too few cards would be left to deal on.
void remove_finished_runs(const Deal& deal, Position& position, auto on_move) {
  const int columns = static_cast<int>(deal.columns.size()), ranks = deal.rules.ranks;
  for (int column = 0; column < columns; ++column) {
    while (position.height(column) >= ranks && position.run_length(column) == ranks &&
           (!position.rows_left() || position.size() - ranks >= columns)) {
      const Move removal{Card(column), kRemoved, Card(ranks)};
      position.make(deal, removal);
      on_move(removal);
    }
  }
}

// The move into an empty column that adds least to the rough score, and empties no other.
inline std::optional<Move> least_harmful_filling(const Deal& deal, const Position& position,
                                                 int column) {
  std::optional<Move> best;
  int least = 1 << 30;
  for (int source = 0; source < std::ssize(deal.columns); ++source) {
    const int most = std::min(position.run_length(source), position.height(source) - 1);
    if (most < 1) continue;
    // The other parts of a run do the same harm as its last card alone.
    for (int cards : {most, 1}) {
      const Move move{Card(source), Card(column), Card(cards)};
      const int change = rough_change(position, move, deal.rules.ranks - 1);
      if (change < least) best = move;
      least = std::min(least, change);
    }
  }
  return best;
}

// Makes the move with those that go with it, and calls on_move(move) for each. The rules demand
// that empty columns are filled before a deal. Returns false if they cannot be.
bool play(const Deal& deal, Position& position, const Move& move, auto on_move) {
  const auto make = [&](const Move& next) {
    position.make(deal, next);
    on_move(next);
  };
  for (int column = 0; move.source == kStock && column < std::ssize(deal.columns); ++column) {
    if (position.height(column)) continue;
    const auto filling = least_harmful_filling(deal, position, column);
    if (!filling) return false;
    make(*filling);
  }
  make(move);
  remove_finished_runs(deal, position, on_move);
  return true;
}

// The hash of a position, and of each child without building it. Once the stock is gone, the
// order of the columns does not count.
class Hashes {
 public:
  explicit Hashes(const Position& position) : position_(position) {
    for (int column = 0; column < kMaxColumns; ++column) {
      sums_[column] = position.rows_left() ? column : 0;
      sums_[column] += sum(position.cards(column), position.height(column), 0);
      whole_ += mixed_[column] = mix(sums_[column], 0);
    }
  }

  std::uint64_t whole() const { return whole_; }

  std::uint64_t after(const Move& move) const {
    const int start = position_.height(move.source) - move.cards;
    const Card* run = position_.cards(move.source) + start;
    return whole_ - mixed_[move.source] - mixed_[move.target] +
           mix(sums_[move.source] - sum(run, move.cards, start), 0) +
           mix(sums_[move.target] + sum(run, move.cards, position_.height(move.target)), 0);
  }

 private:
  static std::uint64_t sum(const Card* cards, int count, int height) {
    std::uint64_t total = 0;
    for (int i = 0; i < count; ++i) total += mix(cards[i] % kFaceDown, height + i);
    return total;
  }

  const Position& position_;
  std::uint64_t sums_[kMaxColumns], mixed_[kMaxColumns], whole_ = 0;
};

}  // namespace fewmoves::spider
