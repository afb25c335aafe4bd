// A position of Klondike, and how a move changes it.
//
// The *talon* is the waste and then the stock. Its cards never change their order, so a position
// need only say which of them are left, and how many of those are in the waste. A column is some
// cards that lie as dealt, of which only the last is face up, and a run on that one, its *base*.
#pragma once

#include <algorithm>
#include <array>

#include "freecell/cards.hpp"
#include "klondike/game.hpp"

namespace fewmoves::klondike {

using freecell::Cards, freecell::CardSets, freecell::Each, freecell::kAll, freecell::kCardCount,
    freecell::kFloor, freecell::kHome, freecell::kPlaceCount, freecell::count, freecell::has,
    freecell::highest, freecell::if_so, freecell::lowest, freecell::next_in_suit, freecell::only,
    freecell::with_suits_flipped;

// The two cards that a card may lie on are its parents, on side 0 and on side 1. They are twins.
constexpr int parent_of(int card, int side) { return (card + 4) ^ (side + 1); }
constexpr Cards parents(Cards cards, int side) { return with_suits_flipped(cards, side + 1) << 4; }
constexpr Cards children(Cards cards, int side) { return with_suits_flipped(cards, side + 1) >> 4; }
constexpr Cards parents(Cards cards) { return freecell::other_colour(cards) << 4; }
constexpr Cards children(Cards cards) { return freecell::other_colour(cards) >> 4; }
constexpr Cards twins(Cards cards) { return with_suits_flipped(cards, 3); }

// Cards of the talon, with a bit for each place in it at the start.
using Talon = std::uint64_t;

// A position in 16 bytes. Each card has a bit in each word: neither is set if it lies as dealt, one
// if it is on that side's parent, and both if it is home. The size of the waste comes after those.
struct Key {
  std::array<std::uint64_t, 2> words;

  bool operator==(const Key& other) const {
    return ((words[0] ^ other.words[0]) | (words[1] ^ other.words[1])) == 0;
  }
  std::uint64_t hash() const { return mix(mix(words[0], words[1]), words[0] + words[1]); }
  Cards home() const { return words[0] & words[1]; }
  Cards not_as_dealt() const { return (words[0] | words[1]) & kAll; }
};

struct Position {
  Cards home = 0;
  // The cards on a face-up parent, by its side. A king that has moved to a floor is on side 0.
  std::array<Cards, 2> on = {};
  Talon waste = 0;
  Talon stock = 0;

  // These follow from the above.
  Cards dealt = 0;  // The cards that lie as dealt in the columns.
  Cards bases = 0;  // Those of them that are face up.
  Cards exposed = 0;
  int empty_columns = 0;

  Key key() const { return {{on[0] | home | Cards(count(waste)) << kCardCount, on[1] | home}}; }
  Cards in_columns() const { return dealt | on[0] | on[1]; }
  Cards covered_by(Cards cards) const {
    return parents(cards & on[0], 0) | parents(cards & on[1], 1);
  }
};

// What stays the same throughout a deal.
class Layout {
 public:
  explicit Layout(const Deal& deal)
      : deck(only(4 * deal.rules.ranks) - 1),
        kings(freecell::kAces << 4 * (deal.rules.ranks - 1)),
        draw_size(deal.rules.draw),
        take_back(deal.rules.take_back),
        columns_(static_cast<int>(deal.columns.size())) {
    for (int index = 0; index < columns_; ++index) {
      const auto& column = deal.columns[index];
      int below = by_height_[index][0] = kFloor;
      for (int height = 0; height < std::ssize(column) && height <= deal.face_down[index];) {
        const int card = column[height];
        under[card] = static_cast<std::uint8_t>(below);
        all_under[card] = dealt_columns_[index];
        dealt_columns_[index] |= only(card);
        on_floors |= if_so(below == kFloor, only(card));
        below = by_height_[index][++height] = static_cast<std::uint8_t>(card);
      }
    }
    for (const auto* pile : {&deal.waste, &deal.stock}) {
      for (int card : *pile) {
        talon_bit[card] = only(count(talon_cards));
        talon_card[count(talon_cards)] = static_cast<std::uint8_t>(card);
        talon_cards |= only(card);
      }
    }
  }

  Position unpack(const Key& key) const {
    Position at{.home = key.home()};
    at.on = {key.words[0] & kAll & ~at.home, key.words[1] & ~at.home};
    at.empty_columns = -count(at.on[0] & kings);
    for (int index = 0; index < columns_; ++index) {
      const Cards left = dealt_columns_[index] & ~key.not_as_dealt();
      at.dealt |= left;
      at.bases |= only(by_height_[index][count(left)]) & kAll;
      at.empty_columns += !left;
    }
    at.exposed = (at.bases | at.on[0] | at.on[1]) & ~at.covered_by(kAll);
    for (int card : Each{talon_cards & ~key.not_as_dealt()}) at.stock |= talon_bit[card];
    turn_up(at.waste, at.stock, static_cast<int>(key.words[0] >> kCardCount));
    return at;
  }

  // Moves so many cards from the stock to the waste, or all that there are.
  static void turn_up(Talon& waste, Talon& stock, int cards) {
    const Talon before = stock;
    while (cards--) stock &= stock - 1;
    waste |= before ^ stock;
  }

  void draw(Position& at) const {
    if (!at.stock) std::swap(at.waste, at.stock);
    turn_up(at.waste, at.stock, draw_size);
  }

  // The draws that turn up so many cards.
  int draws_for(int cards) const {
    return draw_size == 1 ? cards : (cards + draw_size - 1) / draw_size;
  }

  Cards top_of(Talon waste) const { return waste ? only(talon_card[highest(waste)]) : 0; }

  // Makes a legal move, and returns the card or the floor that it uncovers in a column. A card
  // takes along those that lie on it.
  Cards move(Position& at, int card, int target) const {
    const Cards lifted = only(card);
    Cards uncovered = 0;
    if (at.dealt & lifted) {
      uncovered = only(under[card]);
      at.dealt ^= lifted;
      at.bases ^= lifted | (uncovered & kAll);
    } else if ((at.on[0] | at.on[1]) & lifted) {
      uncovered = lifted & kings ? only(kFloor) : at.covered_by(lifted);
      at.on = {at.on[0] & ~lifted, at.on[1] & ~lifted};
    } else {
      at.home &= ~lifted;
      at.waste &= ~talon_bit[card];
      at.exposed |= lifted;
    }
    at.empty_columns += has(uncovered, kFloor) - (target == kFloor);
    at.exposed = (at.exposed | uncovered) & kAll & ~only(target == kHome ? card : target);
    if (target == kHome) {
      at.home |= lifted;
    } else {
      at.on[target != kFloor && target == parent_of(card, 1)] |= lifted;
    }
    return uncovered;
  }

  Cards deck;
  Cards kings;
  int draw_size;
  bool take_back;

  // As the cards were dealt. A run that was dealt counts only with its base.
  std::array<std::uint8_t, kCardCount> under{};
  CardSets all_under{};
  Cards on_floors = 0;
  Cards talon_cards = 0;
  std::array<Talon, kCardCount> talon_bit{};
  std::array<std::uint8_t, kCardCount> talon_card{};

 private:
  friend class Packer;

  int columns_;
  std::array<Cards, kMaxColumns> dealt_columns_{};
  std::array<std::array<std::uint8_t, kCardCount + 1>, kMaxColumns> by_height_{};
};

}  // namespace fewmoves::klondike
