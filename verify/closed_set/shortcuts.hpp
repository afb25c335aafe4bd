// Finds the same members as `Expander` with less work, by using how each was reached.
//
// No verdict rests on this file. It serves only to write certificates, and a fault here would give
// one that the checker refuses. An audit does without it.
//
// THE SLACK is handed down. A member's expansion knows the slack of each child, unless the moved
// card is doubtful where it lands. So the slow half of the bound is needed only then, or to tell
// whether a doubtful card that can move is a payer.
//
// DUPLICATES are skipped. Let member Q be member P after a detour of one card, with no card going
// home. Two kinds of detour from Q lead to positions that are covered anyway:
//
//   - One of the same card. It could have gone there from P, at a lower count, or stayed.
//   - One that could have come first and belongs first. Cards that are not as dealt belong before
//     those that are, and otherwise the lower card does. It could have come first if it uses
//     neither the moved card nor what that left, and uncovers no due card, so that none goes home.
//     From P it then leads to a covered position R, from which the other detour leads to the same
//     place. If the bound covers R it covers that too, since a detour lowers it by one at most.
//
// By induction on the result's count, and at one count from the detour that belongs last, both rest
// only on moves whose results are covered.
#pragma once

#include "closed_set.hpp"

namespace closed_set {

// What a member's expansion can use of its parent's.
struct Hint {
  static constexpr int kUnknown = 3;

  int card = 0;          // The card that moved,
  int source = kAtHome;  // its place before, or kAtHome if no duplicate may be skipped,
  int slack = kUnknown;  // and the slack, unless that card is doubtful now.
};

class Shortcuts : public Expander {
 public:
  using Expander::Expander;

  // As `expand`, for a claim with a limit. It calls visit(move, slack), with the slack for a hint.
  template <class Visit>
  bool expand_with(Hint hint, const Node& node, Visit visit) {
    const Position position = node.position;
    bound_.look_at(position);
    const Cards doubtful = bound_.doubtful();
    const bool is_known = hint.slack != Hint::kUnknown && !(doubtful & only(hint.card));
    const int slack = is_known ? hint.slack : *limit_ - node.count - bound_.count_payers();
    if (slack < 0) return false;

    Cards cards = rules_.movable(position), earlier = 0, touched = 0;
    if (!slack) cards &= bound_.payers() | (is_known ? doubtful : 0);
    if (hint.source != kAtHome) {
      const Cards moved = ~position.at(kAsDealt), lower = only(hint.card) - 1;
      touched = only(hint.card) | only(rules_.under(hint.source, hint.card));
      earlier =
          position.free & ~touched & (hint.source == kAsDealt ? moved | lower : moved & lower);
      cards &= ~only(hint.card);
    }
    // Which detours are left cannot be predicted, so they are listed with few branches.
    struct {
      Move move;
      int slack;
    } detours[52 * 6];
    int size = 0;
    Cards movers = 0;
    const Cards due = position.due() & kDeck;
    for (int card : Each{cards}) {
      const bool belongs_first = earlier >> card & ~(due >> rules_.under(position, card)) & 1;
      const Cards new_targets = touched | -Cards{!belongs_first};
      for (int target : Each{rules_.detour_targets(position, card) & new_targets}) {
        const int left = slack - bound_.is_doomed_on(card, target);
        detours[size] = {{card, target}, left};
        size += left >= 0;
        movers |= Cards{left >= 0} << card;
      }
    }
    if (is_known && (movers & doubtful)) bound_.count_payers();

    for (int card : Each{position.ready()}) visit(Move{card, kHome}, slack);
    for (int i = 0; i < size; ++i) {
      const int left = detours[i].slack - !(bound_.payers() & only(detours[i].move.card));
      if (left >= 0) visit(detours[i].move, left);
    }
    return true;
  }
};

}  // namespace closed_set
