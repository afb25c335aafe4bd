// The runs of a position, as operations on whole sets of cards.
#pragma once

#include "freecell/layout.hpp"

namespace fewmoves::freecell {

class Runs {
 public:
  // `layout` may hold any position of the same deal.
  Runs(const Layout& layout, const Position& position) : layout_(&layout) {
    layout.for_each_parent([&](Code code) { on_[code] = layout.lying_on_parent(position, code); });
  }

  // The next cards of their runs: those that lie on the given ones, and those that these lie on.
  Cards next_over(Cards cards) const {
    Cards over = 0;
    layout_->for_each_parent([&](Code code) { over |= Layout::children(cards, code) & on_[code]; });
    return over;
  }
  Cards next_under(Cards cards) const {
    Cards under = 0;
    layout_->for_each_parent([&](Code code) { under |= Layout::parents(cards & on_[code], code); });
    return under;
  }

  // The cards, with all that lie over them in their runs; or under them; or both.
  Cards and_over(Cards cards) const {
    for (Cards added = cards; (added = next_over(added) & ~cards);) cards |= added;
    return cards;
  }
  Cards and_under(Cards cards) const {
    for (Cards added = cards; (added = next_under(added) & ~cards);) cards |= added;
    return cards;
  }
  Cards whole(Cards cards) const { return and_over(and_under(cards)); }

 private:
  const Layout* layout_;
  Cards on_[kOnOwnSuit + 1] = {};  // By code, the cards that lie on that parent.
};

}  // namespace fewmoves::freecell
