// The moves and the safe rule, for sets of positions. docs/certificate-formats.md has its terms.
//
// `Parents` is Twins or Ways. It says on which parents the cards that lie on one are allowed.
#pragma once

#include "../closed_set/rules.hpp"

namespace loss {

using closed_set::Board, closed_set::Cards, closed_set::Each, closed_set::lowest, closed_set::only;
using closed_set::kAces, closed_set::kClubs, closed_set::kDeck;

template <class Parents>
class Rules {
 public:
  // The places that each card is allowed. A card that is in none of the sets is home.
  struct Places {
    typename Parents::Allowed on;
    Cards floor = 0, cell = 0, dealt = 0;

    Cards in_play() const { return on.cards() | floor | cell | dealt; }
    Cards due() const { return ~in_play() << 4 | kAces; }
  };

  Parents parents;
  Places start;

  // Throws std::invalid_argument unless the board is a position of a game of open columns.
  explicit Rules(const Board& board)
      : parents(board),
        cells_(board.cells),
        columns_(static_cast<int>(board.columns.size())),
        has_unlimited_runs_(board.has_unlimited_runs),
        floor_takes_(closed_set::Rules(board).fillers()) {
    for (int card : board.cell_cards) start.cell |= only(card);
    for (const auto& column : board.columns) {
      Cards below = 0, all_below = 0;
      for (int card : column) {
        if (!below) {
          start.floor |= only(card);
        } else if (below & parents.of(only(card))) {
          parents.land(start.on, card, below);
        } else {
          start.dealt |= only(card);
          dealt_on_[card] = below;
          dealt_over_[card] = all_below;
        }
        all_below |= below = only(card);
      }
    }
  }

  // The cards that these lie on as dealt.
  Cards under(Cards dealt) const {
    Cards cards = 0;
    for (int card : Each{dealt}) cards |= dealt_on_[card];
    return cards;
  }

  // Calls visit(result) for the settled result of each move. `buried` must be under(at.dealt).
  template <class Visit>
  void for_each_result(const Places& at, Cards buried, Visit visit) const {
    const Cards free = parents.maybe_free(at.on, at.in_play() & ~buried), spent = spent_cards(at);
    // A card that takes its run along does so in every position, those in which it is free too.
    const Cards movable = has_unlimited_runs_ ? heads_of_runs(at) : free;
    // A move that puts a card where it is allowed already needs no test: `at` covers its result.
    const bool has_floor = std::popcount(at.floor) < columns_;
    const bool has_cell = std::popcount(at.cell) < cells_;
    const Cards to_home = free & at.due();
    const Cards to_cell = has_cell ? free & ~at.cell : 0;
    const Cards to_floor = has_floor ? movable & floor_takes_ & ~at.floor : 0;
    const Cards to_parent = parents.with_new_parents(at.on, movable, free & ~at.cell);
    for (int card : Each{to_home | to_cell | to_floor | to_parent}) {
      const Cards it = only(card), still_buried = buried & ~(at.dealt & it ? dealt_on_[card] : 0);
      // A move that sends no card home leaves the same cards spent.
      const auto arrive = [&](const Places& result) {
        visit(spent & ~still_buried ? settled(result, still_buried) : result);
      };
      Places rest = without(at, card);
      if (it & (to_home | to_cell)) {
        Places lone = rest;
        parents.uncover(lone.on, card);
        if (it & to_home) visit(settled(lone, still_buried));
        if (it & to_cell) arrive({lone.on, lone.floor, lone.cell | it, lone.dealt});
      }
      if (!has_unlimited_runs_) parents.uncover(rest.on, card);
      if (it & to_floor) arrive({rest.on, rest.floor | it, rest.cell, rest.dealt});
      if (it & to_parent) {
        parents.land(rest.on, card, rest.in_play() & ~rest.cell & ~still_buried);
        arrive(rest);
      }
    }
  }

  // Sends the safe cards home.
  Places settled(Places at, Cards buried) const {
    while (const Cards safe = parents.surely_free(at.on, spent_cards(at) & ~buried)) {
      buried &= ~under(safe & at.dealt);
      for (int card : Each{safe}) at = without(at, card);
    }
    return at;
  }

 private:
  // The cards that are safe once they are surely free: due, with their children and grandchildren.
  Cards spent_cards(const Places& at) const {
    const Cards late = kDeck & ~at.due(), wanted = parents.of(late);
    return at.in_play() & ~(late | wanted | parents.of(wanted));
  }

  // No move puts a card on one that is not its parent, or carries a card that lies so. Hence in
  // every position that can be reached, a card as dealt is still above all that it was dealt above,
  // and none of those starts a run.
  Cards heads_of_runs(const Places& at) const {
    Cards cards = at.in_play();
    for (int card : Each{at.dealt}) cards &= ~dealt_over_[card];
    return cards;
  }

  Places without(Places at, int card) const {
    parents.detach(at.on, card);
    return {at.on, at.floor & ~only(card), at.cell & ~only(card), at.dealt & ~only(card)};
  }

  int cells_, columns_;
  bool has_unlimited_runs_;
  Cards floor_takes_;
  Cards dealt_on_[52] = {}, dealt_over_[52] = {};
};

}  // namespace loss
