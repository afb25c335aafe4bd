// Two rules that skip a step because of how its position was reached.
//
// Many paths may reach a position. The search keeps one of the cheapest, whichever came first, and
// a summary of how it ended. So neither rule may count on which path that is.
//
// SHORTCUTS skip a step that finishes what one earlier move could have done.
//
//   - 7H has just moved onto 8S, and the step digs it into a cell. That cell was free when 7H
//     moved, so it could have gone straight there.
//   - 7H went into a cell while 8S lay uncovered, 8S has lain so ever since, and the step puts 7H
//     on it. We say that 7H passed 8S by. It could have gone there in the first place: no move
//     since has used 8S, and every move since has at least as much room.
//
// Either way, the kept path and the step together can be shortened by a move, so they do not begin
// a shortest plan. Nor does any other path of the same cost with that step, as it is no shorter.
// The shorter way only has to be legal, not one that the search tries. So whatever the summary, and
// whatever the other rules do, shortcuts never skip a step of a shortest plan.
//
// LAZY MOVES try only one order of two steps that do not touch each other.
//
// Say 5H can move onto 6S, and 9C onto TD. Both orders reach the same position, so we try 5H and
// then 9C, and skip 5H after 9C. In general, steps that dig belong first. Then come the other
// detours, the lower card first, and last the moves home that dig nothing. A step is skipped if it
// belongs before the last step, and the two could be swapped:
//
//   - the last step dug nothing, so it needs no cell and can as well come second;
//   - no safe card went home with it;
//   - the step touches neither the card that moved last nor the card that it lay on;
//   - it needs no cell that the last step freed, and no floor if the last step took or left one;
//   - if it sends a card home, that card was due before the last step.
//
// This does skip steps of shortest plans, but the search still follows each such plan to its end.
// Here O, P and Q lie on one, the path kept for P ends in 9C from O, and so 5H is skipped at P:
//
//            9C
//        O ------> P
//     5H |         : 5H, skipped
//        v         v
//        R ------> Q
//            9C
//
// Safe moves and tight safe moves may send cards home on one side sooner than on the other. But
// they take only cards that no shortest plan within the cost limit needs. So say that the search
// reaches a position if it stores it at its least cost, or stores it so with some such cards home.
//
// The worry is that the summaries of O and R may skip the other way round too. Claim: if the search
// has stored a position at its least cost, and a step from it is on a shortest plan within the cost
// limit, then it reaches the step's child, even if the step is skipped. Use induction on the
// child's cost. At equal cost, begin with the steps that belong last, and then with the positions
// that have the fewest cards home.
//
//   1. O is stored, since the kept path came through it. Either R costs less than Q, or the last
//      step was a move home and O has fewer cards home than P. So the claim holds for 5H at O.
//   2. So R is reached. If the last step's card has gone home with that, so is Q. If not, 9C leads
//      from there to Q, and belongs after 5H. So the claim holds for it, and Q is reached.
//
// Nothing was assumed of the summaries of O and R. The other rules cannot break the square either:
//
//   - Lazy cells offer 5H at O and 9C at R, each digging the same cards as on the opposite side.
//   - Shortcuts, needless digs, dead ends and the bound drop nothing that is on a shortest plan
//     within the cost limit, and the whole square is on one.
//
// The claim does need every stored position to be expanded, so the beam has only shortcuts.
//
// Both rules hold for any rule of building or filling. They ask only that a card's targets stay its
// targets, and they fill no column that the path did not.
//
// UNDER `runs` a move needs room for what it carries, and takes along what was put on its cards.
//
//   - If 7H carried 6C, a step that digs up 7H digs up 6C too, and both could have gone straight
//     into the cells.
//   - A card that has passed 8S by has been uncovered ever since, so it carries nothing. That
//     lapses if 8S is carried off. So the card, put on 8S at once, adds to no run that moves.
//   - A step that carries cards needs room, as one that digs does, and so belongs before one that
//     does neither. It is not swapped with a last step that freed a cell or used a floor. The last
//     step must be one that carried nothing, so that it can as well come second.
//
// UNDER AUTOPLAY a card may go home that a plan needs. So only detours are swapped, and only if the
// rule takes no card before, between or after them, in either order.
//
// A shortcut must be legal too, and reach a position that is no worse. If 7H goes straight to 8S,
// and not by way of 8C, then 8C is left uncovered and may go home. Under the greedy rule that can
// hurt, so a card counts as passing a target by only on its way into a cell. Horne's and Raymond's
// rules never hurt (player_metric.hpp).
#pragma once

#include "freecell/successor.hpp"

namespace fewmoves::freecell {

template <bool kRuns>
class History {
 public:
  History() = default;
  History(const Layout& at, const Reductions& reductions, PathSummary summary) {
    if (reductions.shortcuts) {
      last_card_ = card_in(summary, kCard);
      for (int field = kPassedBy; field < kFields; ++field) passed_by_ |= card_in(summary, field);
    }
    const int card = place_in(summary, kCard), source = place_in(summary, kSource);
    if (!reductions.lazy_moves || source < 0) return;
    const Cards home = at.position.home();
    if (at.autoplay == Autoplay::kNone) {
      due_before_ = at.due(home & ~only(card));
    } else {
      automatic_ = at.due(home) & ~at.manual_cards(home) & kAll;
      if (automatic_ & (at.exposed | at.position.in_cells() | only(at.under[card]))) return;
    }
    const bool went_home = has(home, card);
    const bool used_floor = source == kFloor || (!went_home && at.under[card] == kFloor);
    touched_ = card_in(summary, kCard) | card_in(summary, kSource) | Cards{used_floor} << kFloor;
    cells_before_ = at.free_cells - (source == kCell);
    had_as_much_room_ = source != kCell && !used_floor;
    earlier_cards_ = went_home ? kAll : only(card) - 1;
  }

  bool rules_out(const Layout& at, const Step& step) const {
    return any_holds(has_shortcut(at, step), could_come_first(at, step));
  }

  // The summary for the position after the step.
  PathSummary after(const Layout& at, const Successor& next) const {
    const Step& step = next.step();
    const bool is_in_cell = has(at.position.gone(), step.card);
    const int source = is_in_cell ? kCell : at.under[step.card];
    const Cards fresh = next.exposed & ~at.exposed;
    const Cards card = only(step.card);
    // A card that moves passes its uncovered parents by. That lapses once a parent of it is newly
    // uncovered, moves or takes a card. But the parent that the step's card leaves counts as passed
    // by, since the card could have stayed there.
    const Cards moved = card | carried(step);
    Cards passed_by =
        (passed_by_ | step.dug) & ~moved & ~at.children(fresh | moved | only(step.target));
    passed_by |= card & ~at.children(fresh & ~only(source));
    // The summary is small, so it holds only cards that could move at once. To forget one is safe.
    passed_by &= at.children(next.exposed) & (next.exposed | next.position.in_cells());
    if (at.autoplay == Autoplay::kGreedy) passed_by &= next.position.in_cells();
    PathSummary summary = 0;
    const Cards gone_home = next.position.home() & ~at.position.home();
    const Cards sent_home = step.target == kHome && at.autoplay == Autoplay::kNone ? card : 0;
    if (gone_home == sent_home && step.target != kCell) {
      summary = encode(kCard, step.card) | (needs_room(step) ? 0 : encode(kSource, source));
    }
    for (int field = kPassedBy; field < kFields; ++field, passed_by &= passed_by - 1) {
      summary |= encode(field, lowest(passed_by | only(kFloor)));
    }
    return summary;
  }

  static PathSummary without_lazy_moves(PathSummary summary) {
    return summary & ~(PathSummary{63} << 6 * kSource);
  }

 private:
  // A summary has six bits for each: the card that moved last, if no other went home; where it came
  // from, if it needed no room; and three of the cards that passed a target by.
  enum Field { kCard, kSource, kPassedBy, kFields = 5 };

  static PathSummary encode(int field, int place) { return (place + 1) << 6 * field; }
  static int place_in(PathSummary summary, int field) {
    return static_cast<int>(summary >> 6 * field & 63) - 1;
  }
  static Cards card_in(PathSummary summary, int field) {
    return only(place_in(summary, field) + 1) >> 1 & kAll;
  }

  static Cards carried(const Step& step) { return kRuns ? step.carried : 0; }
  static bool needs_room(const Step& step) { return step.dug | carried(step); }

  bool has_shortcut(const Layout& at, const Step& step) const {
    return any_holds((step.dug & last_card_) != 0,
                     all_hold(has(passed_by_, step.card), has(at.exposed, step.target)));
  }

  // Whether the step can be swapped with the last, and belongs before it.
  bool could_come_first(const Layout& at, const Step& step) const {
    const Cards involved = step.dug | only(step.card) | carried(step) | only(step.target);
    const bool may_go_home_first = all_hold(step.dug != 0, has(due_before_, step.card));
    return all_hold(!(involved & (touched_ | only(kCell))),
                    !((involved | only(at.under[step.card])) & automatic_),
                    count(step.dug) <= cells_before_, any_holds(!carried(step), had_as_much_room_),
                    any_holds(step.target != kHome, may_go_home_first),
                    any_holds(needs_room(step), has(earlier_cards_, step.card)));
  }

  Cards last_card_ = 0;
  Cards passed_by_ = 0;   // Each had all its uncovered parents to choose from when it last moved.
  Cards touched_ = 0;     // The last step's card and what it left, with kFloor if it used a floor.
  Cards automatic_ = 0;   // Under autoplay, the cards that go home once they are uncovered.
  Cards due_before_ = 0;  // Without it, the cards that were due before the last step.
  Cards earlier_cards_ = 0;  // Any detour of theirs belongs before the last step.
  bool had_as_much_room_ = false;
  int cells_before_ = -1;  // Free before the last step. Negative if no step may be swapped with it.
};

}  // namespace fewmoves::freecell
