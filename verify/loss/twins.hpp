// The parents that a member allows in format 4, where columns build by colour or in suit.
#pragma once

#include "rules.hpp"

namespace loss {

class Twins {
 public:
  struct Allowed {
    Cards first = 0, second = 0;  // On that parent. A card may be in both.

    Cards cards() const { return first | second; }
    // Of two with the same cards.
    bool is_within(const Allowed& other) const {
      return !((first & ~other.first) | (second & ~other.second));
    }
  };

  explicit Twins(const Board& board) : has_twins_(board.build == closed_set::Build::kColour) {}

  // Records hold only codes. Returns false unless these are codes that the cards can have.
  static constexpr int kRanksWithWays = 0;
  bool read(Allowed& on, Cards low, Cards middle, const std::uint32_t*) const {
    on = {low, middle};
    return has_twins_ || !middle;
  }

  // The parents of the cards.
  Cards of(Cards cards) const { return parents(cards, 1) | parents(cards, 2); }

  // Those of the cards on which no child lies in some position; and in any.
  Cards maybe_free(const Allowed& on, Cards cards) const {
    return cards & ~parents(on.first & ~on.second, 1) & ~parents(on.second & ~on.first, 2) &
           ~(parents(on.cards(), 1) & parents(on.cards(), 2));
  }
  Cards surely_free(const Allowed& on, Cards cards) const {
    return cards & ~parents(on.first, 1) & ~parents(on.second, 2);
  }

  // Those of the cards that could go onto one of the bases where they are not yet allowed.
  Cards with_new_parents(const Allowed& on, Cards cards, Cards bases) const {
    return cards & ((children(bases, 1) & ~on.first) | (children(bases, 2) & ~on.second));
  }

  // Keeps the positions in which no child lies on the card.
  void uncover(Allowed& on, int card) const { clear(on, only(card)); }
  void detach(Allowed& on, int card) const {
    on = {on.first & ~only(card), on.second & ~only(card)};
  }
  // Puts a detached card on those of the bases that are its parents and may be free.
  void land(Allowed& on, int card, Cards bases) const {
    bases = maybe_free(on, bases & of(only(card)));
    if (std::has_single_bit(bases)) clear(on, bases);
    on.first |= only(card) & children(bases, 1);
    on.second |= only(card) & children(bases, 2);
  }

 private:
  // The cards with each suit changed to that of the first parent, or of the second.
  Cards with_suit_of_parent(Cards cards, int which) const {
    if (!has_twins_) return which == 1 ? cards : 0;
    const Cards low = which == 1 ? kClubs | kClubs << 2 : kClubs | kClubs << 1;
    return (cards & low) << which | (cards >> which & low);
  }
  Cards parents(Cards cards, int which) const { return with_suit_of_parent(cards, which) << 4; }
  Cards children(Cards cards, int which) const { return with_suit_of_parent(cards, which) >> 4; }

  void clear(Allowed& on, Cards cards) const {
    on = {on.first & ~children(cards, 1), on.second & ~children(cards, 2)};
  }

  bool has_twins_;
};

}  // namespace loss
