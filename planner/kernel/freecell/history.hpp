// What the path to a position says of the steps from it. The search keeps this with the position.
//
// Shortcuts: some steps only finish what one earlier move could have done. The position that they
// reach has a shorter path, so they are on no shortest plan.
//
// Lazy moves: two steps that do not touch each other reach one position in either order, and only
// one order is tried. Rank the steps, those that dig fewer cards higher and then by their card. A
// step is skipped only if the last step ranks higher and could as well come after it. Of all steps
// that end a shortest path to a position, the highest is then never skipped: else that last step
// would be a higher one still. So every position on a shortest plan is reached, whichever of its
// paths was kept.
#pragma once

#include "freecell/successor.hpp"

namespace fewmoves::freecell {

class History {
 public:
  History() = default;
  History(const Layout& at, const Reductions& reductions, Note note) {
    if (reductions.shortcuts) {
      last_card_ = card_in(note, kCard);
      for (int field = kPassedBy; field < kFields; ++field) passed_by_ |= card_in(note, field);
    }
    const int card = place_in(note, kCard), source = place_in(note, kSource);
    if (!reductions.lazy_moves || source < 0) return;
    // A card that can go home may be sent there at once, in one order and not in the other.
    due_ = due(at.position.home());
    if (due_ & (at.exposed | at.position.in_cells() | only(at.under[card])) & kAll) return;
    touched_ = card_in(note, kCard) | card_in(note, kSource);
    touched_ |= source == kFloor || at.under[card] == kFloor ? only(kFloor) : 0;
    cells_before_ = at.free_cells - (source == kCell);
    lower_cards_ = only(card) - 1;
  }

  bool rules_out(const Layout& at, const Step& step) const {
    return has_shortcut(at, step) | could_come_first(at, step);
  }

  // The note for the position after the step.
  Note after(const Layout& at, const Successor& next) const {
    const Step& step = next.step();
    const bool has_played = next.position.home() != at.position.home();
    const bool is_in_cell = has(at.position.gone, step.card);
    const int source = is_in_cell ? kCell : at.under[step.card];
    const Cards fresh = next.exposed & ~at.exposed;
    const Cards card = only(step.card);
    Cards passed_by =
        (passed_by_ | step.dug) & ~card & ~at.children(fresh | card | only(step.target));
    passed_by |= card & ~at.children(fresh & ~only(source));
    passed_by &= at.children(next.exposed) & (next.exposed | next.position.in_cells());
    Note note = 0;
    if (!has_played && step.target != kCell) {
      note = noting(kCard, step.card) | (step.dug ? 0 : noting(kSource, source));
    }
    for (int field = kPassedBy; field < kFields; ++field, passed_by &= passed_by - 1) {
      note |= noting(field, lowest(passed_by | only(kFloor)));
    }
    return note;
  }

 private:
  // A note has six bits for each: the card that moved last, if none went home; where it came from,
  // if it dug nothing; and three of the cards that passed a target by.
  enum Field { kCard, kSource, kPassedBy, kFields = 5 };

  static Note noting(int field, int place) { return (place + 1) << 6 * field; }
  static int place_in(Note note, int field) { return static_cast<int>(note >> 6 * field & 63) - 1; }
  static Cards card_in(Note note, int field) { return only(place_in(note, field) + 1) >> 1 & kAll; }

  // The card that has just moved could have gone straight into the cell that is still free. A card
  // that passed a target by could have gone there, if the target has lain uncovered since.
  bool has_shortcut(const Layout& at, const Step& step) const {
    return ((step.dug & last_card_) != 0) |
           (has(passed_by_, step.card) & has(at.exposed, step.target));
  }

  bool could_come_first(const Layout& at, const Step& step) const {
    const Cards involved = step.dug | only(step.card) | only(step.target);
    const bool stirs_nothing = !(involved & (touched_ | only(kHome) | only(kCell))) &
                               !((involved | only(at.under[step.card])) & due_ & kAll);
    return stirs_nothing & (count(step.dug) <= cells_before_) &
           ((step.dug != 0) | has(lower_cards_, step.card));
  }

  Cards last_card_ = 0;
  Cards passed_by_ = 0;  // Each had all its uncovered parents to choose from when it last moved.
  Cards touched_ = 0;
  Cards due_ = 0;
  Cards lower_cards_ = 0;
  int cells_before_ = -1;
};

}  // namespace fewmoves::freecell
