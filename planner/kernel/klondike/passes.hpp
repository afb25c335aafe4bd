// An easier game, which shows how many passes through the talon each of its cards must wait.
//
// In this game nothing is ever lost. A card that could leave its place no longer covers anything.
// One that could lie uncovered in a column stays a target, for any number of cards, even once it
// could be home. One floor serves all kings. But the talon is played by the rules: only the top of
// the waste may leave it. No move can hurt, so the game is played greedily.
//
// Follow any real plan beside it. At each draw, the easier game has done all that the plan has, so
// its waste is part of the plan's. What it leaves for the next pass, the plan must draw again. If
// it is lost, so is the position. And a real move only takes options away from it.
//
// With a larger draw, the cards that come up in the next pass depend on which are left. So from the
// second pass on it draws one at a time, which allows all that any larger draw does.
#pragma once

#include "klondike/position.hpp"

namespace fewmoves::klondike {

// The card, and the higher ones of its suit.
constexpr Cards and_higher(int card) { return freecell::kClubs << card & kAll; }

class Passes {
 public:
  Passes(const Layout& layout, const Position& at)
      : layout_(layout),
        at_(at),
        home_(at.home),
        face_up_(at.bases | at.on[0] | at.on[1] | if_so(at.empty_columns, only(kFloor))) {
    if (layout.take_back) face_up_ |= at.home & ~(at.home >> 4);
  }

  static constexpr int kLost = -1;

  // Returns the sum of the cards that each pass leaves for the next, or kLost.
  //
  // It also sets what each card of the talon blocks, if it goes straight home in the first pass
  // that can play it: the cards then under it in the waste, and all that cannot be home by the end
  // of that pass.
  int play(CardSets& blocks) {
    int left_over = 0;
    Talon stock = at_.waste | at_.stock;
    // The waste is drawn as one.
    Talon drawn = at_.waste;
    for (int pass = 0;; ++pass) {
      Talon waste = 0;
      Cards under = 0, played = 0;
      for (stock ^= drawn; drawn | stock; drawn = 0) {
        if (!drawn) Layout::turn_up(drawn, stock, pass ? 1 : layout_.draw_size);
        for (int place : Each{drawn}) {
          const int card = layout_.talon_card[place];
          blocks[card] = under;
          under |= and_higher(card);
        }
        for (waste |= drawn; waste;) {
          const int card = layout_.talon_card[highest(waste)];
          if (play_from_waste(card)) {
            waste ^= only(highest(waste));
            under = blocks[card];
            played |= only(card);
          } else if (!advance()) {
            break;
          }
        }
      }
      if (!waste) return turns_all_up() ? left_over : kLost;
      if (pass && !played) return kLost;
      for (int card : Each{played}) blocks[card] |= ~home_ & kAll;
      left_over += count(waste);
      stock = waste;
    }
  }

 private:
  bool play_from_waste(int card) {
    const Cards due = only(card) & next_in_suit(home_);
    if (!(due | (only(card) & placeable_))) return false;
    face_up_ |= only(card);
    home_ |= due;
    may_advance_ |= (due | (children(only(card)) & ~placeable_)) != 0;
    return true;
  }

  // Once every card is face up, the lowest can always go home.
  bool turns_all_up() {
    while (at_.dealt & ~face_up_) {
      if (!advance()) return false;
    }
    return true;
  }

  // Makes some moves other than from the waste. Returns false if there were none to make.
  bool advance() {
    if (!may_advance_) return false;
    const Cards uncovered = face_up_ & ~at_.covered_by(staying_);
    const Cards placeable = children(uncovered & (at_.in_columns() | placeable_) & kAll) |
                            if_so(has(face_up_, kFloor), layout_.kings);
    const Cards home = home_ | (uncovered & next_in_suit(home_) & kAll);
    Cards leaving = face_up_ & staying_ & (placeable | (home ^ at_.home));
    may_advance_ = leaving | (placeable ^ placeable_) | (home ^ home_);
    placeable_ = placeable;
    home_ = home;
    // Only one base leaves at a time, which saves a branch that cannot be predicted.
    const Cards bases = leaving & at_.dealt;
    leaving ^= bases & (bases - 1);
    staying_ ^= leaving;
    face_up_ |= if_so(bases, only(layout_.under[highest((bases & -bases) | 1)])) |
                (leaving & at_.home) >> 4 |
                if_so(leaving & at_.on[0] & layout_.kings, only(kFloor));
    return may_advance_;
  }

  const Layout& layout_;
  const Position& at_;
  // The cards that could be home; that could move, with kFloor once there could be a floor; that
  // cannot yet leave their columns or foundations; and for which there could be a target.
  Cards home_;
  Cards face_up_;
  Cards staying_ = at_.in_columns() | at_.home;
  Cards placeable_ = 0;
  bool may_advance_ = true;
};

}  // namespace fewmoves::klondike
