// A greedy playout for the beam's features, which measures how short of space a position soon gets.
//
// It digs for the due card with the fewest cards over it. Each card that it lifts goes onto a
// parent where it is not doomed, or else is parked, even if there is no space for it.
#pragma once

#include <algorithm>

#include "freecell/layout.hpp"

namespace fewmoves::freecell {

// Where the cards in columns lie. A card's depth counts the cards over it.
struct ColumnMap {
  std::array<std::int8_t, kPlaceCount> depth{};
  std::array<std::uint8_t, kPlaceCount> column{};  // From 1.
  std::array<std::uint8_t, kMaxColumns + 1> top{};
};

class Playout {
 public:
  Playout(const Layout& at, const ColumnMap& columns)
      : home(at.position.home()),
        space(at.space(at.position, at.exposed)),
        at_(at),
        columns_(columns),
        under_(at.under),
        exposed_(at.exposed),
        parked_(at.position.in_cells()) {
    send_home();
  }

  void make_detours(int detours) {
    for (; detours && home != at_.deck; --detours) {
      const int card = columns_.top[easiest_column()];
      Cards targets = landed_;
      at_.for_each_parent([&](Code code) {
        const int parent = at_.parent(card, code);
        targets |= Cards{!has(at_.blocks[parent], card)} << parent;
      });
      targets &= at_.parents(only(card)) & exposed_;
      lift(card);
      undoomed_lifts += !has(at_.doomed & ~landed_, card);
      if (targets) {
        land(card, lowest(targets));
      } else {
        parked_ |= only(card);
        least_space = std::min(least_space, --space);
      }
      send_home();
    }
  }

  Cards home;
  int space;
  int least_space = space;
  int undoomed_lifts = 0;

 private:
  int easiest_column() const {
    int easiest = 1 << 20;
    for (int card : Each{at_.due(home) & ~home & at_.deck}) {
      const int column = columns_.column[card];
      easiest =
          std::min(easiest, (columns_.depth[card] + growth_[column]) << 11 | card << 5 | column);
    }
    return easiest % 32;
  }

  void lift(int card) {
    const int column = columns_.column[card];
    --growth_[column];
    columns_.top[column] = under_[card];
    exposed_ ^= only(card) | (only(under_[card]) & kAll);
    space += under_[card] == kFloor && at_.floor_takes();
  }

  void land(int card, int target) {
    const int column = columns_.column[card] = columns_.column[target];
    columns_.depth[card] = static_cast<std::int8_t>(-++growth_[column]);
    columns_.top[column] = static_cast<std::uint8_t>(card);
    under_[card] = static_cast<std::uint8_t>(target);
    exposed_ ^= only(card) | only(target);
    landed_ |= only(card);
  }

  void send_home() {
    for (Cards ready; (ready = at_.due(home) & (exposed_ | parked_));) {
      const int card = lowest(ready);
      home |= only(card);
      if (has(parked_, card)) {
        parked_ ^= only(card);
        ++space;
      } else {
        lift(card);
      }
    }
  }

  const Layout& at_;
  ColumnMap columns_;
  std::array<std::int8_t, kMaxColumns + 1> growth_{};  // Of each column, since the start.
  std::array<std::uint8_t, kPlaceCount> under_;
  Cards exposed_;
  Cards parked_;
  Cards landed_ = 0;  // These take any child, to save working out what they block.
};

}  // namespace fewmoves::freecell
