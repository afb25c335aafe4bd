// Finds the size of a minimum feedback vertex set of the graph in which doubtful cards block each
// other, by branch and bound. It is slower than the lattice, but can count a group of cards as one.
#pragma once

#include "freecell/cards.hpp"

namespace fewmoves::freecell {

class FeedbackSet {
 public:
  // `groups` gives, for each card, the cards that one move frees with it; by default none.
  [[gnu::noinline]] FeedbackSet(const CardSets& blocks, Cards doubtful,
                                const CardSets* groups = nullptr)
      : doubtful_(doubtful), groups_(groups) {
    for (int card : Each{doubtful}) {
      for (int blocked : Each{blocks[card] & doubtful}) blockers_[blocked] |= only(card);
    }
  }

  // The fewest moves that break all cycles, known to be at least `least`; or `most` if less.
  int min_size(int least, int most) const {
    while (least < most && !clear<false>(doubtful_, least)) ++least;
    return least;
  }

  // The cards that some solution of the minimum size, which is given, has to move. None is missed:
  // the search can follow the order in which any solution sends the cards home, and then moves no
  // group that the solution does not.
  Cards useful_cards(int size) const { return clear<true>(doubtful_, size) & kAll; }

 private:
  static constexpr Cards kCleared = only(kCardCount);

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

  // Returns nothing unless so many moves can break all cycles, and else kCleared with the cards
  // that are moved, in one way or in every way. Some suit's lowest stuck card goes home first, and
  // all its blockers pay, so each suit is tried.
  template <bool kEveryWay>
  [[gnu::noinline]] Cards clear(Cards cards, int moves) const {
    const Cards stuck = stuck_among(cards);
    if (!stuck || !moves) return if_so(!stuck, kCleared);
    Cards found = 0;
    Cards blockers[4];
    for (int suit = 0; suit < 4; ++suit) {
      const Cards own = stuck & suit_cards(suit);
      blockers[suit] = own ? blockers_[lowest(own)] & stuck : ~Cards{0};
    }
    for (int suit = 0; suit < 4; ++suit) {
      if (has_cheaper_start(blockers, suit)) continue;
      Cards rest = stuck;
      int moves_left = moves;
      for (; blockers[suit] & rest; --moves_left) {
        const int card = lowest(blockers[suit] & rest);
        rest &= ~(groups_ ? (*groups_)[card] : only(card));
      }
      const Cards more = moves_left < 0 ? 0 : clear<kEveryWay>(rest, moves_left);
      found |= if_so(more, more | (stuck & ~rest));
      if (found && !kEveryWay) break;
    }
    return found;
  }

  // Whether another suit's blockers are a subset of this one's. To move those first loses nothing.
  static bool has_cheaper_start(const Cards (&blockers)[4], int suit) {
    bool found = false;
    for (int other = 0; other < 4; ++other) {
      found |= !(blockers[other] & ~blockers[suit]) &&
               (other < suit || blockers[other] != blockers[suit]);
    }
    return found;
  }

  Cards doubtful_;
  const CardSets* groups_;
  CardSets blockers_{};
};

}  // namespace fewmoves::freecell
