// The states of the decision searches, which ask only whether a position can be won.
//
// OPEN PARENTS. A state gives each card its place, but of a card on a parent it may leave open on
// which. So it stands for a set of positions. twins.hpp holds those choices where a card has one or
// two parents, and ways.hpp where it has four. Each rank chooses apart from the others, so the set
// is a product of choices.
//
// Each move is made in all the positions that allow it, so no win is missed. Unless states have
// been joined (state_set.hpp), every position of a state can be reached, so every win is real.
#pragma once

#include "freecell/cards.hpp"
#include "search/model.hpp"

namespace fewmoves::decision {

using freecell::Cards, freecell::Each, freecell::kAll, freecell::kCardCount;
using freecell::count, freecell::has, freecell::highest, freecell::lowest, freecell::only;

// A layer is the states with the same cards as dealt and the same cards home. Its level counts the
// cards that are not as dealt, and those that are home. A move stays in its layer or raises that.
constexpr int kLevels = 2 * kCardCount + 1;

// A card that is in none of these sets lies on a floor.
template <class Choices>
struct State {
  Choices choices = {};  // The cards that lie on parents, and the parents that they are allowed.
  Cards cells = 0;
  Cards dealt = 0;  // Those that still lie where they were dealt, on a card that is no parent.
  Cards home = 0;

  Cards on_floors() const { return kAll & ~(choices.cards() | cells | dealt | home); }
  bool is_won() const { return home == kAll; }
  int level() const { return kCardCount - count(dealt) + count(home); }
  std::uint32_t layer_hash() const { return static_cast<std::uint32_t>(mix(dealt, home)); }
};

// Three words: the bits of each card's code (docs/certificate-formats.md).
struct Codes {
  Codes() = default;
  // The cards on parents have the codes 1 to 3, by whether they are in `low` and in `high`.
  template <class Choices>
  Codes(const State<Choices>& state, Cards low, Cards high)
      : bits{low | state.cells, high | state.dealt, kAll & ~(low | high | state.home)} {}

  template <class Choices>
  State<Choices> state_with(const Choices& choices) const {
    return {choices, bits[0] & bits[2], bits[1] & bits[2], kAll & ~(bits[0] | bits[1] | bits[2])};
  }

  // Whether the two differ at most in which parents they allow. The hash ignores those too.
  bool has_places_of(const Codes& other) const {
    return !((bits[2] ^ other.bits[2]) | ((bits[0] | bits[1]) ^ (other.bits[0] | other.bits[1])) |
             ((bits[0] ^ other.bits[0]) & bits[2]));
  }
  std::uint64_t hash() const {
    return mix((bits[0] | bits[1]) + (bits[0] & bits[2]) * 0x9E3779B97F4A7C15, bits[2]);
  }

  Cards bits[3];
};

// What the cards that are as dealt leave possible in a state.
struct Access {
  Cards bases;    // The cards in columns that none of those lies on.
  Cards carried;  // Under unlimited runs, the cards that can move whatever lies on them.
};

}  // namespace fewmoves::decision
