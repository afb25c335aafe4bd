// Move generation. A step is one move, with the draws and the moves of runs that it needs.
//
// Each rule below turns a shortest plan into one that is no longer, and that obeys it and the rules
// before it. So from every position, some shortest plan opens with a step that is generated.
//
// SAFE MOVES (Raymond's rule). A card is due if it is home or next in its suit. 7H is safe if it is
// due, and so are the black sixes and the red fives. Those are then safe too, as is all that could
// lie on a safe card or is lower in its suit. Take a shortest plan. Wherever it puts a safe card on
// a column, send that home, after the safe cards that it carries, and never take one back. No other
// card needed them as a target, or needed them out of a foundation. So a safe card neither moves to
// a column nor takes a card, and it may as well go home as soon as it is uncovered.
//
// Where no card comes back, a black six that is home asks nothing of the red fives.
//
// With a draw of one that holds on top of the waste too, since a talon with a card less needs no
// more draws. With a larger draw it does not: the card may have to stay, to shift the later ones.
//
// LAZY TWINS: a card leaves a face-up parent for the twin only just before that parent goes home.
// Leave out any other such move. The two twins have then swapped what they carry, which shows only
// when one of them is to go home. If that one is covered, the other is not, and the move that was
// saved uncovers it.
//
// LAZY DRAWS: a draw affects only the moves from the waste, so it waits for the next of those.
//
// LAZY RUNS: a base moves only when the card or the floor under it is needed, and a card comes back
// only when it is needed as a target, or the next one is to come back. Call these moves
// *preparations*. Until its result is needed, a preparation can wait:
//
//   - Its target stays free, since the moved card covered it in the plan.
//   - Moves onto the run and from its end can be made wherever it lies, and so can moves of the
//     target's own run.
//   - If the moved card itself moves again first, one move would have done for both.
//
// So a shortest plan may open with preparations, each of which is needed by a later one or by the
// first move that is none. The step is those, with that move.
#pragma once

#include <span>

#include "klondike/position.hpp"

namespace fewmoves::klondike {

inline Cards safe_cards(const Layout& layout, Cards home) {
  const Cards due = next_in_suit(home);
  const Cards wanted = parents(layout.deck & ~due);
  return due & ~wanted & ~parents(layout.take_back ? wanted : wanted & ~home);
}

// Finds the steps from one position that cost at most so much, and calls
// visit(child, cost, moves) for each.
template <class Visit>
class Steps {
 public:
  Steps(const Layout& layout, const Reductions& reductions, const Position& start, int max_cost,
        Visit visit)
      : layout_(layout),
        reductions_(reductions),
        start_(start),
        max_cost_(max_cost),
        visit_(visit),
        safe_(reductions.safe_moves ? safe_cards(layout, start.home) : 0) {}

  void for_each() {
    // Only the start of a search can have safe moves left to make.
    if (const Cards waiting = safe_moves(start_)) return finish(start_, 0, lowest(waiting), kHome);
    look_through_talon();
    if (!reductions_.lazy_draws && (start_.waste | start_.stock)) {
      Position next = start_;
      layout_.draw(next);
      settle(next, 1, 0);
    }
    go_on_from(start_, 0, 0, {});
  }

 private:
  // A card's place in the talon once it is on top of the waste.
  struct Drawn {
    Talon waste;
    int draws;
  };
  // For each side, the cards whose moves to that parent have been tried at an earlier point.
  using Tried = std::array<Cards, 2>;

  void look_through_talon() {
    Position at = start_;
    const int max_draws = reductions_.lazy_draws ? max_cost_ : 0;
    for (int draws = 0; draws <= max_draws && (at.waste | at.stock); ++draws, layout_.draw(at)) {
      const Cards top = layout_.top_of(at.waste);
      if (top & drawable_) {
        // Once the stock has been turned over, the same cards come up in each pass.
        if (!at.stock) break;
      } else if (top) {
        drawable_ |= top;
        drawn_[lowest(top)] = {at.waste, draws};
        if (layout_.draw_size == 1 && (top & safe_)) break;
      }
    }
  }

  // Ends the step here in each way, and tries each further preparation. `unused` holds the results
  // of the preparations so far that no move has needed yet: cards, and the floor.
  void go_on_from(const Position& at, int cost, Cards unused, Tried tried) {
    // A last move needs only one card or floor.
    if (count(unused) <= 1) end_steps(at, cost, unused ? unused : ~Cards{0});
    if (cost >= max_cost_) return;

    Cards movers = at.bases & ~(layout_.on_floors & layout_.kings);
    // No floor is needed while there is one.
    if (at.empty_columns && reductions_.lazy_runs) movers &= ~layout_.on_floors;
    if (layout_.take_back) movers |= at.home & ~(at.home >> 4);
    movers &= ~safe_;
    const auto prepare = [&](int card, int target) {
      const bool comes_back = has(at.home, card);
      if (!reductions_.lazy_runs) return finish(at, cost + 1 + comes_back, card, target);
      Position next = at;
      const Cards result = layout_.move(next, card, target) | if_so(comes_back, only(card));
      const Cards used = only(target) | (comes_back ? only(card + 4) & start_.home : only(card));
      moves_[size_++] = {card, target};
      go_on_from(next, cost + 1 + comes_back, (unused & ~used) | result, tried);
      --size_;
    };
    for (int side : {0, 1}) {
      for (int card : Each{movers & children(at.exposed, side) & ~tried[side]}) {
        prepare(card, parent_of(card, side));
        // Any step with this move could make it now, so all such steps have been found. If the move
        // leaves a floor, it changes places with the next one that does: kings take any floor.
        tried[side] |= only(card);
      }
    }
    if (at.empty_columns) {
      for (int king : Each{movers & layout_.kings}) prepare(king, kFloor);
    }
  }

  // Visits the steps whose last move sends a `usable` card home, or has a usable target.
  void end_steps(const Position& at, int cost, Cards usable) {
    const Cards due = next_in_suit(at.home) & ~at.home;
    for (int card : Each{at.exposed & usable & due & ~start_.home}) finish(at, cost, card, kHome);
    if (!size_) {
      for (int card : Each{drawable_ & due}) play_from_talon(at, 0, card, kHome);
    }
    if (cost >= max_cost_) return;

    const Cards targets = at.exposed & usable;
    for (int side : {0, 1}) {
      for (int card : Each{drawable_ & ~safe_ & children(targets, side)}) {
        play_from_talon(at, cost + 1, card, parent_of(card, side));
      }
      const Cards to_uncover = reductions_.lazy_twins ? due : kAll;
      for (int card : Each{at.on[side] & children(twins(targets) & to_uncover, side)}) {
        change_parents(at, cost + 1, card, parent_of(card, side));
      }
    }
    if (at.empty_columns && has(usable, kFloor)) {
      for (int king : Each{drawable_ & ~safe_ & layout_.kings}) {
        play_from_talon(at, cost + 1, king, kFloor);
      }
    }
  }

  void play_from_talon(Position at, int cost, int card, int target) {
    at.stock = (at.waste | at.stock) ^ drawn_[card].waste;
    at.waste = drawn_[card].waste;
    finish(at, cost + drawn_[card].draws, card, target);
  }

  void change_parents(Position at, int cost, int card, int parent) {
    const int twin = parent ^ 3;
    if (!reductions_.lazy_twins) return finish(at, cost, card, twin);
    layout_.move(at, card, twin);
    moves_[size_++] = {card, twin};
    finish(at, cost, parent, kHome);
    --size_;
  }

  void finish(Position at, int cost, int card, int target) {
    if (cost > max_cost_) return;
    layout_.move(at, card, target);
    moves_[size_] = {card, target};
    settle(at, cost, size_ + 1);
  }

  // Makes the safe moves, after the `size` moves so far, and visits the child.
  void settle(Position& at, int cost, std::size_t size) {
    while (const Cards waiting = safe_moves(at)) {
      layout_.move(at, lowest(waiting), kHome);
      moves_[size++] = {lowest(waiting), kHome};
    }
    visit_(at, cost, std::span<const Move>(moves_.data(), size));
  }

  Cards safe_moves(const Position& at) const {
    const Cards free = at.exposed | (layout_.draw_size == 1 ? layout_.top_of(at.waste) : 0);
    return reductions_.safe_moves ? free & safe_cards(layout_, at.home) : 0;
  }

  struct Move {
    int card, target;
  };

  const Layout& layout_;
  const Reductions& reductions_;
  const Position& start_;
  int max_cost_;
  Visit visit_;
  Cards safe_;
  Cards drawable_ = 0;
  std::array<Drawn, kCardCount> drawn_;
  // A card makes at most one preparation and one move home, besides a change of parents.
  std::array<Move, 2 * kCardCount + 2> moves_;
  std::size_t size_ = 0;
};

}  // namespace fewmoves::klondike
