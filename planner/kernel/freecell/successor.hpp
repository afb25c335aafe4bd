// The position after a step, worked out from its parent's layout without unpacking it.
#pragma once

#include "freecell/steps.hpp"

namespace fewmoves::freecell {

class Successor {
 public:
  Successor(const Layout& parent, const Step& step)
      : position(parent.position), exposed(parent.exposed), at_(parent), step_(step) {
    // Digging uncovers only the ends of the move, or a floor.
    exposed |= Cards{!has(position.gone(), step.card)} << at_.under[step.card];
    const Cards last = step.carried ? step.carried & -step.carried : only(step.card);
    exposed &= kAll & ~step.lifted();
    position.put_in_cells(step.dug);
    if (at_.is_capped) position.cell_moves += count(step.dug) + (step.target == kCell);
    if (step.target == kHome) {
      position.send_home(only(step.card));
    } else if (step.target == kCell) {
      position.put_in_cells(only(step.card));
    } else {
      at_.place(position, step.card, step.target);
      for (Cards rest = step.carried; rest; rest ^= only(highest(rest))) {
        at_.place(position, highest(rest), at_.under[highest(rest)]);
      }
      exposed = (exposed & ~only(step.target)) | last;
    }
  }

  // The parent itself.
  explicit Successor(const Layout& parent)
      : position(parent.position), exposed(parent.exposed), at_(parent), step_{0, kHome, kHome} {}

  // The cards that can go home now.
  Cards ready() const { return (exposed | position.in_cells()) & at_.due(position.home()); }

  void send_home(Cards cards) {
    for (int card : Each{cards & exposed}) exposed |= only(under(card));
    exposed &= kAll & ~cards;
    position.send_home(cards);
  }

  // Sends home the ready cards that `choose` picks, until it picks none.
  template <class Choose>
  void play(Choose choose) {
    for (Cards cards; (cards = ready()) && (cards = choose(cards));) send_home(cards);
  }

  void play_safe_cards() {
    play([&](Cards cards) { return cards & at_.safe_cards(position.home()); });
  }

  // For a card in a column: what it lies on, and the cards that could lie on it without being
  // doomed. Those are lower than any card of its run, so only what lies under the run matters.
  int under(int card) const { return card == step_.card ? step_.target : at_.under[card]; }
  Cards takers(int card) const {
    const Cards blocks = has(step_.moved(), card) ? at_.covering(step_.target) : at_.blocks[card];
    return at_.children_of[card] & ~blocks;
  }

  const Step& step() const { return step_; }

  Position position;
  Cards exposed;

 private:
  const Layout& at_;
  Step step_;
};

}  // namespace fewmoves::freecell
