// Breaks the circles in which doubtful cards block each other, by branch and bound. It is slower
// than the lattice, but can charge one move for a group of cards.
#pragma once

#include "freecell/cards.hpp"

namespace fewmoves::freecell {

class Circles {
 public:
  // `groups` gives, for each card, the cards that one move frees with it; by default none.
  [[gnu::noinline]] Circles(const CardSets& blocks, Cards doubtful,
                            const CardSets* groups = nullptr)
      : doubtful_(doubtful), groups_(groups) {
    for (int card : Each{doubtful}) {
      for (int blocked : Each{blocks[card] & doubtful}) blockers_[blocked] |= only(card);
    }
  }

  // The fewest moves that break all circles, known to be at least `least`; or `most` if less.
  int count_breakers(int least, int most) const {
    while (least < most && !can_clear(doubtful_, least)) ++least;
    return least;
  }

 private:
  // Takes out the cards that can go home in turn with no detour. A suit's lowest card has the
  // fewest blockers, so it is the only one that needs a look.
  Cards stuck_among(Cards cards) const {
    for (Cards before = 0; before != cards;) {
      before = cards;
      for (int suit = 0; suit < 4; ++suit) {
        const int card = lowest((before & suit_cards(suit)) | only(kFloor));
        cards &= ~(Cards{(blockers_[card] & before) == 0} << card);
      }
    }
    return cards;
  }

  // Some suit's lowest stuck card goes home first, and all its blockers pay: so try each suit.
  [[gnu::noinline]] bool can_clear(Cards cards, int moves) const {
    const Cards stuck = stuck_among(cards);
    if (!stuck) return true;
    Cards payers[4];
    for (int suit = 0; suit < 4; ++suit) {
      const Cards own = stuck & suit_cards(suit);
      payers[suit] = own ? blockers_[lowest(own)] & stuck : ~Cards{0};
    }
    for (int suit = 0; suit < 4; ++suit) {
      if (has_cheaper_start(payers, suit)) continue;
      Cards rest = stuck;
      int moves_left = moves;
      for (; payers[suit] & rest; --moves_left) {
        const int card = lowest(payers[suit] & rest);
        rest &= ~(groups_ ? (*groups_)[card] : only(card));
      }
      if (moves_left >= 0 && can_clear(rest, moves_left)) return true;
    }
    return false;
  }

  // Paying for a subset first loses nothing: the rest can still be paid for next.
  static bool has_cheaper_start(const Cards (&payers)[4], int suit) {
    bool found = false;
    for (int other = 0; other < 4; ++other) {
      found |= !(payers[other] & ~payers[suit]) && (other < suit || payers[other] != payers[suit]);
    }
    return found;
  }

  Cards doubtful_;
  const CardSets* groups_;
  CardSets blockers_{};
};

}  // namespace fewmoves::freecell
