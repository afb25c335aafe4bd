// Open parents where columns build by colour, or in suit.
//
// 7D and 7H are twins: each can lie on 8C or on 8S. A state allows each card on a parent its first
// parent, its second, or either. Twins that both lie on parents are allowed the same, as they
// cannot share one. In suit there are only first parents.
//
// moves.hpp says what each member of the class must do.
#pragma once

#include <array>

#include "decision/state.hpp"
#include "search/board.hpp"

namespace fewmoves::decision {

class Twins {
 public:
  struct Choices {
    Cards first = 0;   // The cards that may lie on their first parent.
    Cards second = 0;  // Those that may lie on their second.

    Cards cards() const { return first | second; }
    Cards open() const { return first & second; }
  };

  struct Key : Codes {
    Key() = default;
    explicit Key(const State<Choices>& state)
        : Codes(state, state.choices.first, state.choices.second) {}
    State<Choices> state() const {
      return state_with(Choices{bits[0] & ~bits[2], bits[1] & ~bits[2]});
    }

    int openness() const { return count(bits[0] & bits[1]); }
    bool is_within(const Key& other) const { return !beyond(other); }
    bool merge(const Key& other) {
      const Cards extra = beyond(other), one = extra & -extra;
      if (!(extra & ~(bits[0] & bits[1])) || (extra & ~one & ~twins(one))) return false;
      allow_either_parent(extra);
      return true;
    }
    void join(const Key& other) { allow_either_parent(other.beyond(*this)); }

    // The cards to which only this key allows some parent.
    Cards beyond(const Key& other) const {
      return (bits[0] & ~other.bits[0]) | (bits[1] & ~other.bits[1]);
    }
    void allow_either_parent(Cards cards) {
      bits[0] |= cards;
      bits[1] |= cards;
    }
  };

  explicit Twins(Build build) : same_suit_(build == Build::kSuit) {
    for (int card = 0; card < kCardCount; ++card) {
      children_[card] = {children(only(card), 1), children(only(card), 2)};
    }
  }

  Cards parents(Cards cards) const {
    return (same_suit_ ? cards : freecell::other_colour(cards)) << 4;
  }

  Cards maybe_free(const Choices& at, Cards cards) const {
    const Cards both_twins = at.cards() & twins(at.cards());
    return cards & ~parents(at.first & (~at.second | both_twins), 1) &
           ~parents(at.second & (~at.first | both_twins), 2);
  }
  Cards surely_free(const Choices& at, Cards cards) const {
    return cards & ~parents(at.first, 1) & ~parents(at.second, 2);
  }

  void uncover(Choices& at, int card) const {
    at.first &= ~children_[card][0];
    at.second &= ~children_[card][1];
  }
  void detach(Choices& at, int card) const {
    at.first &= ~only(card);
    at.second &= ~only(card);
  }
  void attach(Choices& at, int card, int parent) const {
    at.first |= only(card) & children_[parent][0];
    at.second |= only(card) & children_[parent][1];
  }

  // If the card's twin may lie on either parent, both are free, and each leaves it the other. If
  // the twin lies on one for sure, only the other is free. So the twin's choice never changes.
  template <class Visit>
  void for_each_landing(const Choices& at, Cards cards, Cards bases, Visit visit) const {
    const Cards first = children(bases, 1), second = children(bases, 2);
    for (int card : Each{cards & ((first & ~at.first) | (second & ~at.second))}) {
      visit(card, [&](Choices& child) {
        child.first |= (first | at.first) & only(card);
        child.second |= (second | at.second) & only(card);
      });
    }
  }

  // Say 7H is uncovered and lies on 8S, and 8C is free: then 7H can move over. If 6C lies on 7H,
  // but can itself move over to 7D and back, so can 7H.
  void reopen(Key& key, const Access& access) const {
    const Choices at = key.state().choices;
    const Cards candidates = at.cards() & ~twins(at.cards()) & access.bases &
                             children(access.bases, 1) & children(access.bases, 2);
    Cards movable = candidates & access.carried;
    while (candidates & ~at.open() & ~movable) {
      const Cards more =
          movable | surely_free({at.first & ~movable, at.second & ~movable}, candidates);
      if (more == movable) break;
      movable = more;
    }
    key.allow_either_parent(movable);
  }

  void undo_reopening(Choices& position, const Choices& before, const Access& access,
                      Plan& reversed) const {
    // From the highest rank down, since a card may have to move its child out of the way.
    while (const Cards wrong =
               (position.first & ~before.first) | (position.second & ~before.second)) {
      change_parent(position, highest(wrong), access, reversed);
    }
  }

  Choices position_like(Choices at, const Choices& model) const {
    const Cards open = at.open(), on_second = model.second | twins(model.second);
    at.first &= ~(open & on_second);
    at.second &= ~(open & ~on_second);
    return at;
  }

  int parent_in(const Choices& position, int card) const {
    return lowest(parents(only(card), has(position.first, card) ? 1 : 2));
  }

 private:
  static constexpr Cards twins(Cards cards) { return freecell::with_suits_flipped(cards, 3); }

  Cards other_suit(Cards cards, int which) const {
    return same_suit_ ? (which == 1 ? cards : 0) : freecell::with_suits_flipped(cards, which);
  }
  // The first or second parents of the cards; and the cards whose such parent is one of them.
  Cards parents(Cards cards, int which) const { return other_suit(cards, which) << 4; }
  Cards children(Cards cards, int which) const { return other_suit(cards, which) >> 4; }

  void change_parent(Choices& position, int card, const Access& access, Plan& reversed) const {
    const Cards child =
        (children_[card][0] & position.first) | (children_[card][1] & position.second);
    if (child && !has(access.carried, card)) {
      change_parent(position, lowest(child), access, reversed);
    }
    reversed.emplace_back(card, parent_in(position, card));
    position.first ^= only(card);
    position.second ^= only(card);
  }

  bool same_suit_;
  std::array<std::array<Cards, 2>, kCardCount> children_;  // As first parent, and as second.
};

}  // namespace fewmoves::decision
