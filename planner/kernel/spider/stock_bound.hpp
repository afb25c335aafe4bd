// STOCK, the part of the bound that charges for the cards that are still to be dealt.
//
// Call a card of the stock lucky if it is dealt onto the next higher card of its suit. Any other,
// kings aside, will be unlinked, and so needs a move (position.hpp). The bound charges for them
// all, less each column's luck: the most lucky cards it could get alone, in an easier game.
//
// There a column is a stack of runs, each known by its last card. A run leaves the top for nothing.
// It also grows for nothing, by any cards that have a copy outside the stock by then. So a dealt
// card may either start a run, or be lucky on a run of its suit that can grow down to it. That run
// then ends in the card, and the runs above it are gone. A column's luck has three properties:
//
//   1. One more run, anywhere in the stack, never lowers it, since that run can leave.
//   2. One more run on top raises it by at most one. Without that run, let the first card that was
//      lucky on it start a run instead. From then on the stack has all the runs that it would have.
//   3. It does not rise when the top run grows by cards of the table, since it could have anyway.
//
// So unlinked cards + charged cards - luck falls by at most one in a move:
//
//   - At its source, either a whole run leaves, which raises no luck (1). Or a link is broken: then
//     there is one more unlinked card, and the run that stays adds at most one to the luck (1, 2).
//   - At its target, either a link is made, which is one unlinked card fewer and raises no
//     luck (3). Or a run is added, which adds at most one to the luck (2). A king always adds one.
//
// A removal takes a whole run (1). In a deal each card starts a run and becomes unlinked, or is
// lucky on the top run: both are plays of the easier game. Turning a card up changes no run, since
// nothing lies on it. So the bound is consistent, and as it is zero at a win, admissible. Nothing
// here depends on the number of suits or of copies.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "spider/position.hpp"

namespace fewmoves::spider {

class StockBound {
 public:
  explicit StockBound(const Deal& deal) : columns_(static_cast<int>(deal.columns.size())) {
    CardSet outside = 0;
    for (const auto& column : deal.columns) {
      for (int card : column) outside |= set_of(card);
    }
    for (auto row = deal.stock.begin(); row != deal.stock.end(); row += columns_) {
      for (auto card = row; card != row + columns_; ++card) {
        CardSet ends = 0;
        for (int end = *card + 4; outside & set_of(end); end += 4) ends |= set_of(end);
        stock_.push_back({Card(*card), rank_of(Card(*card)) + 1 != deal.rules.ranks, ends});
      }
      for (auto card = row; card != row + columns_; ++card) outside |= set_of(*card);
    }
  }

  int of(const Position& position) const {
    const int first = static_cast<int>(stock_.size()) - columns_ * position.rows_left();
    int total = 0;
    for (int index = first; index < std::ssize(stock_); ++index) total += stock_[index].is_charged;
    for (int column = 0; column < columns_; ++column) {
      const Card* pile = position.cards(column);
      Ends ends{};
      int runs = 0;
      for (int i = 0; i < position.height(column); ++i) {
        runs += !(i && is_linked(pile[i], pile[i - 1]));
        ends[runs - 1] = pile[i] % kFaceDown;
      }
      total -= luck(ends, runs, first + column);
    }
    return total;
  }

 private:
  using CardSet = std::uint64_t;
  // The last card of each run of a column, from the floor up.
  using Ends = std::array<Card, kMaxCards>;

  struct Dealt {
    Card card;
    bool is_charged;
    CardSet lucky_on;  // The last cards of the runs that could have grown down to it.
  };

  static constexpr CardSet set_of(int card) { return CardSet{1} << card; }

  // The most lucky cards that a column can have, from this card of the stock on. Put its runs and
  // then its dealt cards in a row, and draw an arc from each lucky card back to where it lands. The
  // plays of the easier game are the sets of arcs that do not cross, with none landing on the same.
  int luck(Ends& ends, int runs, int index) const {
    // most[to][from] is the most arcs among the places from `from` up to, but not with, `to`.
    std::array<std::array<std::uint8_t, kMaxCards + 1>, kMaxCards + 1> most;
    most[runs].fill(0);
    int place = runs;
    for (; index < std::ssize(stock_); index += columns_, ++place) {
      ends[place] = stock_[index].card;
      auto& with_card = most[place + 1] = most[place];
      for (int below = 0; below < place; ++below) {
        if (!(stock_[index].lucky_on & set_of(ends[below]))) continue;
        const auto& before = most[std::max(below + 1, runs)];
        for (int from = 0; from <= below; ++from) {
          const int arcs = before[from] + 1 + most[place][below + 1];
          with_card[from] = static_cast<std::uint8_t>(std::max<int>(with_card[from], arcs));
        }
      }
    }
    return most[place][0];
  }

  int columns_;
  std::vector<Dealt> stock_;
};

}  // namespace fewmoves::spider
