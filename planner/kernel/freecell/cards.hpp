// Cards and sets of cards. A card is 4 * (rank - 1) + suit, with suits in the order C, D, H, S, so
// that the two suits of the other colour are suit ^ 1 and suit ^ 2.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace fewmoves::freecell {

using Cards = std::uint64_t;

constexpr int kCardCount = 52;
// Places that are not cards. They follow the cards, so that arrays can be indexed by either.
constexpr int kFloor = 52;
constexpr int kCell = 53;
constexpr int kHome = 54;
constexpr int kPlaceCount = 56;

// For each card, a set of cards.
using CardSets = std::array<Cards, kPlaceCount>;

constexpr Cards kAll = (Cards{1} << kCardCount) - 1;
constexpr Cards kAces = 0xF;
constexpr Cards kKings = kAces << 48;
constexpr Cards kClubs = 0x1111111111111;

constexpr Cards only(int card) { return Cards{1} << card; }
constexpr bool has(Cards cards, int card) { return cards >> card & 1; }
constexpr int count(Cards cards) { return std::popcount(cards); }
constexpr int lowest(Cards cards) { return std::countr_zero(cards); }
constexpr int highest(Cards cards) { return 63 - std::countl_zero(cards); }
constexpr Cards suit_cards(int suit) { return kClubs << suit; }

// The cards of the same ranks whose suits differ from these in the bits of `flip`.
constexpr Cards with_suits_flipped(Cards cards, int flip) {
  if (flip & 1) cards = (cards & kClubs * 5) << 1 | (cards >> 1 & kClubs * 5);
  if (flip & 2) cards = (cards & kClubs * 3) << 2 | (cards >> 2 & kClubs * 3);
  return cards;
}

// The cards of the same ranks and the other colour.
constexpr Cards other_colour(Cards cards) {
  const Cards black = (cards | cards >> 3) & kClubs;
  const Cards red = (cards >> 1 | cards >> 2) & kClubs;
  return black * 6 | red * 9;
}

// All the cards of the same ranks.
constexpr Cards any_suit(Cards cards) {
  cards |= cards >> 2;
  return ((cards | cards >> 1) & kClubs) * 15;
}

// The cards that are home or next in their suit.
constexpr Cards next_in_suit(Cards home) { return home << 4 | kAces; }

// As && and ||, but with no branch to mispredict.
constexpr bool all_hold(auto... conditions) { return (int{conditions} & ...); }
constexpr bool any_holds(auto... conditions) { return (int{conditions} | ...); }

// The cards if the condition holds, and else none, also with no branch.
constexpr Cards if_so(bool holds, Cards cards) { return cards & -Cards{holds}; }

// Lets `for (int card : Each{cards})` visit a set from its lowest card up.
struct Each {
  Cards rest;
  Each begin() const { return *this; }
  Each end() const { return {0}; }
  int operator*() const { return lowest(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator!=(const Each&) const { return rest != 0; }
};

}  // namespace fewmoves::freecell
