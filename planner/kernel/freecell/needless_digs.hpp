// NEEDLESS DIGS: a position is dropped if the search knows a cheaper way to reach it, which ends in
// moves into cells.
//
// Say 7H was dealt on KS. It moved onto 8C and was later dug into a cell, and KS is still
// uncovered. Putting 7H back on KS gives a position from which one move leads here. If the search
// has stored that for two detours less, this path is no shortest one, and no shortest plan begins
// with it. Comparing positions would not show that: under lazy cells no step ends in a move into a
// cell, so the cheaper copy of this position is never made.
//
// All the cards that can be put back are. The way back from there must be legal, so no card is put
// back that may not enter a cell, and none at all if moves into cells are capped. Under autoplay
// the way back sets nothing off, since each card that it uncovers is free in this position too.
#pragma once

#include <memory>

#include "freecell/successor.hpp"
#include "search/rival.hpp"

namespace fewmoves::freecell {

class NeedlessDigs {
 public:
  NeedlessDigs(const Layout& at, const Reductions& reductions)
      : at_(at), returnable_(reductions.needless_digs ? ~at.never_in_cell : 0) {
    for (int card : Each{at.position.in_cells()}) dealt_places_ |= only(at.dealt_under(card));
  }

  // Sets the rival of a child of the position, whose step has this cost.
  void find_rival(const Successor& child, int cost, Rival<Key>& rival) const {
    Position position = child.position;
    Cards uncovered = child.exposed & ~position.moved(), places = dealt_places_;
    // A step digs up a card that lies as dealt only to use the one below.
    for (int card : Each{child.step().dug & ~at_.as_dealt}) places |= only(at_.dealt_under(card));
    int put_back = 0;
    for (Cards before = uncovered & ~places; before != uncovered;) {
      before = uncovered;
      for (int card : Each{position.in_cells() & returnable_}) {
        if (!has(uncovered, at_.dealt_under(card))) continue;
        position.put_in_column(card, kAsDealt);
        uncovered ^= only(card) | only(at_.dealt_under(card));
        ++put_back;
      }
    }
    std::construct_at(&rival.key, position);
    rival.max_cost = cost - (put_back ? put_back + 1 : 0);
  }

 private:
  const Layout& at_;
  Cards returnable_;
  Cards dealt_places_ = 0;  // The cards on which those in the parent's cells were dealt.
};

}  // namespace fewmoves::freecell
