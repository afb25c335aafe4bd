// The moves and the safe rule, for sets of positions. docs/certificate-formats.md has its terms.
#pragma once

#include "../closed_set/rules.hpp"

namespace loss {

using closed_set::Board, closed_set::Cards, closed_set::Each, closed_set::lowest, closed_set::only;
using closed_set::kAces, closed_set::kClubs, closed_set::kDeck;

// The places that each card is allowed. A card that is in none of the sets is home.
struct Places {
  Cards first = 0, second = 0;  // On that parent. A card may be in both.
  Cards floor = 0, cell = 0, dealt = 0;

  Cards in_play() const { return first | second | floor | cell | dealt; }
  Cards due() const { return ~in_play() << 4 | kAces; }
};

class Rules {
 public:
  Places start;

  // Throws std::invalid_argument unless the board is a position of the FreeCell family.
  explicit Rules(const Board& board)
      : cells_(board.cells),
        columns_(static_cast<int>(board.columns.size())),
        has_twins_(board.build == closed_set::Build::kColour) {
    const closed_set::Rules plain(board);
    if (plain.has_four_parents() || board.has_unlimited_runs) {
      throw std::invalid_argument("format 4 is not for these rules");
    }
    floor_takes_ = plain.fillers();
    start = {plain.start.at(closed_set::kOnParent), plain.start.at(closed_set::kOnOtherParent),
             plain.start.at(closed_set::kOnFloor), plain.start.at(closed_set::kInCell),
             plain.start.at(closed_set::kAsDealt)};
    for (int card : Each{start.dealt}) dealt_on_[card] = only(plain.under(plain.start, card));
  }

  bool has_twins() const { return has_twins_; }

  // The cards that these lie on as dealt.
  Cards under(Cards dealt) const {
    Cards cards = 0;
    for (int card : Each{dealt}) cards |= dealt_on_[card];
    return cards;
  }

  // Calls visit(result) for the settled result of each move. `buried` must be under(at.dealt).
  template <class Visit>
  void for_each_result(const Places& at, Cards buried, Visit visit) const {
    const Cards free = maybe_free(at, buried), spent = spent_cards(at);
    // A move that puts a card where it is allowed already needs no test: `at` covers its result.
    const Cards bases = free & ~at.cell;
    const bool has_floor = std::popcount(at.floor) < columns_;
    const bool has_cell = std::popcount(at.cell) < cells_;
    const Cards to_home = at.due();
    const Cards to_parent = (children(bases, 1) & ~at.first) | (children(bases, 2) & ~at.second);
    const Cards to_floor = has_floor ? floor_takes_ & ~at.floor : 0;
    const Cards to_cell = has_cell ? ~at.cell : 0;
    for (int card : Each{free & (to_home | to_parent | to_floor | to_cell)}) {
      const Cards it = only(card), still_buried = buried & ~(at.dealt & it ? dealt_on_[card] : 0);
      const Places rest = without(at, it);
      // A move that sends no card home leaves the same cards spent.
      const auto arrive = [&](const Places& result) {
        visit(spent & ~still_buried ? settled(result, still_buried) : result);
      };
      if (it & to_home) visit(settled(rest, still_buried));
      if (it & to_cell) arrive({rest.first, rest.second, rest.floor, rest.cell | it, rest.dealt});
      if (it & to_floor) arrive({rest.first, rest.second, rest.floor | it, rest.cell, rest.dealt});
      if (it & to_parent) arrive(on_parent(rest, it, still_buried));
    }
  }

  // Sends the safe cards home.
  Places settled(Places at, Cards buried) const {
    for (;;) {
      const Cards covered = buried | parents(at.first, 1) | parents(at.second, 2);
      const Cards safe = spent_cards(at) & ~covered;
      if (!safe) return at;
      buried &= ~under(safe & at.dealt);
      at = without(at, safe);
    }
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

  // The cards that are safe once they are surely free: due, with their children and grandchildren.
  Cards spent_cards(const Places& at) const {
    const Cards late = kDeck & ~at.due(), wanted = parents(late, 1) | parents(late, 2);
    return at.in_play() & ~(late | wanted | parents(wanted, 1) | parents(wanted, 2));
  }

  Cards maybe_free(const Places& at, Cards buried) const {
    const Cards on_parents = at.first | at.second;
    return at.in_play() & ~buried & ~parents(at.first & ~at.second, 1) &
           ~parents(at.second & ~at.first, 2) & ~(parents(on_parents, 1) & parents(on_parents, 2));
  }

  // Lifts cards that may be free.
  Places without(const Places& at, Cards cards) const {
    return {at.first & ~cards & ~children(cards, 1), at.second & ~cards & ~children(cards, 2),
            at.floor & ~cards, at.cell & ~cards, at.dealt & ~cards};
  }

  // Puts a lifted card on the parents that may be free, of which there must be one.
  Places on_parent(Places at, Cards card, Cards buried) const {
    const Cards bases = maybe_free(at, buried) & ~at.cell & (parents(card, 1) | parents(card, 2));
    if (std::has_single_bit(bases)) {
      at.first &= ~children(bases, 1);
      at.second &= ~children(bases, 2);
    }
    at.first |= card & children(bases, 1);
    at.second |= card & children(bases, 2);
    return at;
  }

  int cells_, columns_;
  bool has_twins_;
  Cards floor_takes_;
  Cards dealt_on_[52] = {};
};

}  // namespace loss
