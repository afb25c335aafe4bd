// The runs of a position, as operations on whole sets of cards.
#pragma once

#include "freecell/layout.hpp"

namespace fewmoves::freecell {

class Runs {
 public:
  // `layout` may hold any position of the same deal.
  Runs(const Layout& layout, const Position& position)
      : layout_(&layout),
        on_first_(layout.lying_on_parent(position, 1)),
        on_second_(layout.lying_on_parent(position, 2)) {}

  // The next cards of their runs: those that lie on the given ones, and those that these lie on.
  Cards next_over(Cards cards) const {
    return (layout_->children(cards, 1) & on_first_) | (layout_->children(cards, 2) & on_second_);
  }
  Cards next_under(Cards cards) const {
    return layout_->parents(cards & on_first_, 1) | layout_->parents(cards & on_second_, 2);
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
  Cards on_first_;
  Cards on_second_;
};

}  // namespace fewmoves::freecell
