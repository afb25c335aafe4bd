// A Spider position and its moves.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "spider/game.hpp"

namespace fewmoves::spider {

using Card = std::uint8_t;
constexpr Card kFaceDown = 64;

constexpr int rank_of(Card card) { return card % kFaceDown / 4; }
// Whether `card` lies on the next higher card of its suit, and that is face up.
constexpr bool is_linked(Card card, Card below) { return card + 4 == below && below < kFaceDown; }

struct Move {
  std::uint8_t source;
  std::uint8_t target;
  std::uint8_t cards;

  int cost() const { return source != kStock && target != kRemoved; }
  std::pair<int, int> encoded() const { return {source, target + 16 * cards}; }
};

// The columns lie end to end, and unused bytes are zero, so positions compare as plain memory.
class Position {
 public:
  Position() = default;
  explicit Position(const Deal& deal)
      : cards_{},
        starts_{},
        rows_left_(static_cast<std::uint8_t>(deal.stock.size() / deal.columns.size())) {
    for (int column = 0, size = 0; column < kMaxColumns; ++column) {
      for (int i = 0; column < std::ssize(deal.columns) && i < std::ssize(deal.columns[column]);
           ++i) {
        cards_[size++] = deal.columns[column][i] | (i < deal.face_down[column] ? kFaceDown : 0);
      }
      starts_[column + 1] = static_cast<std::uint8_t>(size);
    }
  }

  bool operator==(const Position&) const = default;
  std::uint64_t hash() const {
    std::uint64_t words[15] = {}, hash = 0;
    std::memcpy(words, this, sizeof(Position));
    for (std::uint64_t word : words) hash = mix(hash, word);
    return hash;
  }

  int height(int column) const { return starts_[column + 1] - starts_[column]; }
  const Card* cards(int column) const { return &cards_[starts_[column]]; }
  int size() const { return starts_[kMaxColumns]; }
  int rows_left() const { return rows_left_; }
  bool is_won() const { return !size() && !rows_left_; }

  // A face-down card below never matches, as its extra bit is set.
  int run_length(int column) const {
    const Card* end = cards(column) + height(column);
    int length = std::min(height(column), 1);
    while (length < height(column) && end[-length] + 4 == end[-length - 1]) ++length;
    return length;
  }

  // Calls visit(move) for every legal move.
  template <class Visit>
  void for_each_move(const Deal& deal, Visit visit) const {
    const int columns = static_cast<int>(deal.columns.size());
    const auto move = [&](int source, int target, int count) {
      visit(Move{Card(source), Card(target), Card(count)});
    };
    int ends[kMaxColumns];
    // Sets of columns: the empty ones, and those that end in each rank.
    unsigned empty = 0, ending_in[14] = {};
    for (int column = 0; column < columns; ++column) {
      ends[column] = height(column) ? rank_of(cards(column)[height(column) - 1]) : -1;
      (height(column) ? ending_in[ends[column]] : empty) |= 1u << column;
    }
    if (rows_left_ && !empty) move(kStock, 0, 0);
    for (int source = 0; source < columns; ++source) {
      const int run = run_length(source);
      if (run == deal.rules.ranks) move(source, kRemoved, run);
      unsigned targets = run ? empty : 0;
      for (int count = 1; count <= run; ++count) targets |= ending_in[ends[source] + count];
      for (; targets; targets &= targets - 1) {
        const int target = std::countr_zero(targets);
        if (ends[target] < 0) {
          for (int part = 1; part <= run; ++part) move(source, target, part);
        } else {
          move(source, target, ends[target] - ends[source]);
        }
      }
    }
  }

  void make(const Deal& deal, const Move& move) {
    if (move.source == kStock) {
      const int columns = static_cast<int>(deal.columns.size());
      const std::size_t first = deal.stock.size() - columns * rows_left_--;
      for (int column = 0; column < columns; ++column) {
        const auto card = static_cast<Card>(deal.stock[first + column]);
        push(column, &card, 1);
      }
      return;
    }
    Card run[13];
    const int end = starts_[move.source + 1], start = end - move.cards;
    std::memcpy(run, &cards_[start], move.cards);
    std::memmove(&cards_[start], cards_.data() + end, size() - end);
    std::memset(&cards_[size() - move.cards], 0, move.cards);
    for (int column = move.source; column < kMaxColumns; ++column)
      starts_[column + 1] -= move.cards;
    if (height(move.source)) cards_[start - 1] %= kFaceDown;
    if (move.target != kRemoved) push(move.target, run, move.cards);
  }

  // COLUMN ORDER. Once the stock is gone, no rule tells one column from another, so positions that
  // differ only in their order are as far from a win. Until then, each column has its own cards to
  // come, and must keep its place.
  Position with_columns_sorted(int columns) const {
    if (rows_left_) return *this;
    std::array<int, kMaxColumns> order{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    const auto is_before = [&](int left, int right) {
      return std::lexicographical_compare(cards(left), cards(left) + height(left), cards(right),
                                          cards(right) + height(right));
    };
    // Only two columns are out of place after a move, which suits an insertion sort.
    for (int end = 1; end < std::min(columns, kMaxColumns); ++end) {
      for (int i = end; i > 0 && is_before(order[i], order[i - 1]); --i) {
        std::swap(order[i], order[i - 1]);
      }
    }
    Position sorted = *this;
    for (int column = 0; column < kMaxColumns; ++column) {
      std::copy_n(cards(order[column]), height(order[column]),
                  &sorted.cards_[sorted.starts_[column]]);
      sorted.starts_[column + 1] = sorted.starts_[column] + height(order[column]);
    }
    return sorted;
  }

  // LINKS, the bound: the cards, other than kings, that do not lie on the next higher card of their
  // suit. 7H on 8S is one. It can be removed only from 8H, and it cannot be carried along with 8S,
  // so some move must start at it. So is 7H on a face-down 8H, which it must leave to turn that up.
  //
  // A move changes what only its first card lies on, so it lowers the count by at most one. A deal
  // only adds cards, and a removal takes a king and linked cards, so neither lowers it. As the
  // count is zero at a win, it is both consistent and admissible.
  int unlinked_cards(int ranks) const {
    int count = 0;
    for (int column = 0; column < kMaxColumns; ++column) {
      const Card* pile = cards(column);
      for (int i = 0; i < height(column); ++i) {
        count += rank_of(pile[i]) + 1 != ranks && !(i && is_linked(pile[i], pile[i - 1]));
      }
    }
    return count;
  }

  void push(int column, const Card* run, int count) {
    const int end = starts_[column + 1];
    std::memmove(cards_.data() + end + count, cards_.data() + end, size() - end);
    std::memcpy(&cards_[end], run, count);
    for (; column < kMaxColumns; ++column) starts_[column + 1] += count;
  }

 private:
  // Spare bytes let an empty last column have an address.
  std::array<Card, kMaxCards + 4> cards_;
  std::array<std::uint8_t, kMaxColumns + 1> starts_;
  std::uint8_t rows_left_;
};

}  // namespace fewmoves::spider
