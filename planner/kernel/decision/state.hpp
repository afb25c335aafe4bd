// The states of the decision searches, which ask only whether a position can be won.
//
// OPEN PARENTS. 7D and 7H are twins: each can lie on 8C or on 8S. A state may leave open which, and
// so stands for a set of positions. It allows each card on a parent its first parent, its second,
// or either. Twins that both lie on parents are allowed the same, as they cannot share one. Each
// pair of twins chooses apart from the others, so the set is a product of choices.
//
// The searches keep these sets exact. Each move is made in all the positions that allow it, so no
// win is missed. Every position of a state can be reached from the start, so every win is real.
#pragma once

#include "freecell/cards.hpp"
#include "search/model.hpp"

namespace fewmoves::decision {

using freecell::Cards, freecell::Each, freecell::kAll, freecell::kCardCount;
using freecell::count, freecell::has, freecell::highest, freecell::lowest, freecell::only;

// The cards of the same ranks, with each suit changed by xor with `bit`, which is 1 or 2.
constexpr Cards flip_suits(Cards cards, int bit) {
  const Cards lower_suits = freecell::kClubs * (bit == 1 ? 5 : 3);
  return (cards & lower_suits) << bit | (cards >> bit & lower_suits);
}
constexpr Cards twins(Cards cards) { return flip_suits(flip_suits(cards, 1), 2); }

// A layer is the states with the same cards as dealt and the same cards home. Its level counts the
// cards that are not as dealt, and those that are home. A move stays in its layer or raises that.
constexpr int kLevels = 2 * kCardCount + 1;

// A card that is in none of these sets lies on a floor.
struct State {
  Cards first = 0;   // The cards that may lie on their first parent.
  Cards second = 0;  // Those that may lie on their second.
  Cards cells = 0;
  Cards dealt = 0;  // Those that still lie where they were dealt, on a card that is no parent.
  Cards home = 0;

  Cards on_parents() const { return first | second; }
  Cards on_either_parent() const { return first & second; }
  Cards on_floors() const { return kAll & ~(first | second | cells | dealt | home); }
  bool is_won() const { return home == kAll; }
  int level() const { return kCardCount - count(dealt) + count(home); }
  std::uint32_t layer_hash() const { return static_cast<std::uint32_t>(mix(dealt, home)); }
};

// A state in three words: the bits of each card's code (docs/certificate-formats.md).
struct Key {
  Key() = default;
  explicit Key(const State& state)
      : bits{state.first | state.cells, state.second | state.dealt,
             kAll & ~(state.on_parents() | state.home)} {}

  State state() const {
    return {bits[0] & ~bits[2], bits[1] & ~bits[2], bits[0] & bits[2], bits[1] & bits[2],
            kAll & ~(bits[0] | bits[1] | bits[2])};
  }

  // Whether the two differ at most in which parents they allow. The hash ignores those too.
  bool has_places_of(const Key& other) const {
    return !((bits[2] ^ other.bits[2]) | ((bits[0] | bits[1]) ^ (other.bits[0] | other.bits[1])) |
             ((bits[0] ^ other.bits[0]) & bits[2]));
  }
  std::uint64_t hash() const {
    return mix((bits[0] | bits[1]) + (bits[0] & bits[2]) * 0x9E3779B97F4A7C15, bits[2]);
  }

  // Of two keys with the same places: the cards to which only this one allows some parent.
  Cards beyond(const Key& other) const {
    return (bits[0] & ~other.bits[0]) | (bits[1] & ~other.bits[1]);
  }
  // Whether `other` stands for every position that this does.
  bool is_within(const Key& other) const {
    return freecell::all_hold(has_places_of(other), !beyond(other));
  }

  Cards on_either_parent() const { return bits[0] & bits[1]; }
  void allow_either_parent(Cards cards) {
    bits[0] |= cards;
    bits[1] |= cards;
  }

  Cards bits[3];
};

}  // namespace fewmoves::decision
