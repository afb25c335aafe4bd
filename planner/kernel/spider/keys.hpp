// The two forms in which the exact search stores a position.
#pragma once

#include <array>
#include <stdexcept>

#include "spider/position.hpp"

namespace fewmoves::spider {

// Stores the position itself, in 120 bytes.
class WholeKeys {
 public:
  using Key = Position;

  explicit WholeKeys(const Deal& deal)
      : sorted_columns_(deal.reductions.column_order ? static_cast<int>(deal.columns.size()) : 0) {}

  Key key(const Position& position) const {
    return sorted_columns_ ? position.with_columns_sorted(sorted_columns_) : position;
  }
  Key key_after(const Key&, const Position&, const Move&, const Position& after) const {
    return key(after);
  }
  Position position(const Key& key) const { return key; }

 private:
  int sorted_columns_;
};

// Stores what each card lies on, in 24 bytes, where `is_open` holds. A card lies where it started,
// on one of the four cards of the next rank, or on a floor; or it has been removed. So three bits
// tell, and the order of the columns is left out.
class CompactKeys {
 public:
  struct Key {
    // Each word has one of the three bits of every card.
    std::array<std::uint64_t, 3> words{};

    bool operator==(const Key&) const = default;
    std::uint64_t hash() const { return mix(mix(words[0], words[1]), words[2]); }
  };

  explicit CompactKeys(const Deal& deal) {
    first_below_.fill(kFloor);
    for (const auto& column : deal.columns) {
      for (std::size_t i = 1; i < column.size(); ++i) first_below_[column[i]] = Card(column[i - 1]);
    }
  }

  Key key(const Position& position) const {
    Key key;
    for (int column = 0; column < kMaxColumns; ++column) {
      const Card* pile = position.cards(column);
      for (int i = 0; i < position.height(column); ++i) {
        set(key, pile[i], code(pile[i], i ? pile[i - 1] : kFloor));
      }
    }
    return key;
  }

  Key key_after(Key before, const Position& position, const Move& move,
                const Position& after) const {
    if (move.target == kRemoved) return key(after);
    const Card first = position.cards(move.source)[position.height(move.source) - move.cards];
    const int height = position.height(move.target);
    set(before, first, code(first, height ? position.cards(move.target)[height - 1] : kFloor));
    return before;
  }

  // The cards that still lie where they started, on a card that could not take them.
  static std::uint64_t unmoved(const Key& key) { return key.words[1] & ~key.words[2]; }

  Position position(const Key& key) const {
    std::array<Card, 52> above;
    std::array<Card, kMaxColumns> floors;
    above.fill(kFloor);
    int columns = 0;
    for (Card card = 0; card < 52; ++card) {
      int code = 0;
      for (int i = 0; i < 3; ++i) code |= (key.words[i] >> card & 1) << i;
      if (code == kOnFloor) floors[columns++] = card;
      if (code == kAsDealt) above[first_below_[card]] = card;
      if (code >= kOnSuit) above[card / 4 * 4 + 4 + code - kOnSuit] = card;
    }
    Position position{};
    for (int column = 0; column < columns; ++column) {
      Card pile[52];
      int height = 0;
      for (Card card = floors[column]; card != kFloor; card = above[card]) pile[height++] = card;
      position.push(column, pile, height);
    }
    return position;
  }

 private:
  static constexpr Card kFloor = 63;
  // The codes. A removed card has 0, and one on the next rank has kOnSuit + that card's suit.
  static constexpr int kOnFloor = 1, kAsDealt = 2, kOnSuit = 4;

  int code(Card card, Card below) const {
    if (below == kFloor) return kOnFloor;
    return rank_of(card) + 1 == rank_of(below) ? kOnSuit + below % 4 : kAsDealt;
  }

  static void set(Key& key, Card card, std::uint64_t code) {
    for (auto& word : key.words) {
      word = (word & ~(std::uint64_t{1} << card)) | (code & 1) << card;
      code >>= 1;
    }
  }

  std::array<Card, 52> first_below_;
};

}  // namespace fewmoves::spider
