// DEAD ENDS: cramped positions that cannot be won within the cost limit.
//
// The bound counts only first detours of payers. Any other detour is wasted, and takes one from the
// slack; so does landing where the card is doomed, as it must then move again. A space is a free
// cell, or an empty column that some card may fill. If the spaces and the slack add up to at most
// one, few moves are left, and we play them in an easier game:
//
//   - a card that has been uncovered stays a target for good, for any number of cards;
//   - a card that has moved is out of the way, is a target too, and can go home at any time.
//
// Say there is no space and no slack, no card can go home, and the only uncovered payer is 9H. If
// no black ten is uncovered, nothing can move. If TS is, and 9H is not doomed on it, then 9H is
// lifted, and we look again with the card under it uncovered.
//
// Going home, and a payer's move to a target where it is not doomed, use up nothing. They can only
// help in the easier game, so all are made. What is left is a choice of which payer to park in the
// space, or of how to waste the detour, and each choice is tried.
//
// Why a real plan cannot win if all the choices stall: follow it move by move. The easier game is
// always at least as far on, with as much space. So each real move has either been made in it
// already, or is one of the choices, which we then take. If the plan wins, that line does not
// stall. Wherever there are too many choices, the test gives up and the position is kept.
//
// UNDER `runs`, run_metric.hpp says which detours waste nothing. With no space they move single
// cards. With one, a detour may carry one card along, unless it fills that space. So there is one
// more move that uses up nothing: while there is a space, a card is lifted if the next card under
// it in its run has a target. With more space we give up. Where runs need no room, none of this
// holds, and the test is off.
//
// A detour to waste is spent while there is no space, so on a single card. If it puts 7H on 8S,
// where 7H is doomed, the second move that it pays for may start at 8S and carry 7H. That needs a
// space, and to start any deeper would need two. So 8S may then leave while there is a space.
//
// UNDER `player` the test is made only with no slack. Only useful cards then move
// (player_metric.hpp), and a card goes home only if the rule takes it, or if its manual move is
// useful. The rule takes no fewer cards when more are home, so the easier game still keeps ahead.
// With a detour to waste, any card might move, and the test costs more time than it saves.
#pragma once

#include "freecell/successor.hpp"

namespace fewmoves::freecell {

template <class Metric>
class DeadEnd {
 public:
  // Whether `at`, which a step from `parent` has reached, is a dead end. `slack` may be more than
  // its true slack, but never less. `doomed` and `open` are its Payers.
  static bool is_reached(const Layout& parent, const Successor& at, Cards doomed, Cards open,
                         int slack, Cards useful_manual = kAll) {
    const int space = parent.space(at.position, at.exposed);
    if (slack + space > 1 || (slack && Metric::kHasManualMoves)) return false;
    const DeadEnd test(parent, at, doomed, open, useful_manual);
    const Cards in_cells = at.position.in_cells();
    Progress start{at.position.home(), at.exposed, in_cells, in_cells, 0, space};
    for (int card : Each{at.exposed}) start.placeable |= test.movers_.takers(card);
    const bool has_floor = parent.fillable_columns(at.exposed) > 0;
    return slack ? test.stalls_with_waste(start)
                 : test.template stalls<kMaxParkings>(start, has_floor);
  }

 private:
  static constexpr int kMaxParkings = 2;

  struct Progress {
    Cards home;
    Cards uncovered;
    Cards moved;
    Cards parked;     // Each takes up a cell or a column.
    Cards placeable;  // The cards with a target on which they would not be doomed.
    int space;        // Free cells and empty columns.
    Cards targets = uncovered;
    Cards carriers = 0;  // Under `runs`, the cards that a wasted detour may have doomed one on.
    bool has_floor = false;

    Cards stuck() const { return uncovered & ~moved; }
  };

  DeadEnd(const Layout& parent, const Successor& at, Cards doomed, Cards open, Cards useful_manual)
      : parent_(parent),
        at_(at),
        movers_(parent, at, doomed, open),
        usable_floor_(parent.floor_takes() ? kFloor : -1),
        useful_manual_(useful_manual) {}

  // The cards that can go home once they are uncovered.
  Cards wanted_home(Cards home) const {
    const Cards next = next_in_suit(home) & ~home;
    return Metric::kHasManualMoves ? next & (useful_manual_ | parent_.safe_cards(home)) : next;
  }

  void make_target(Progress& game, int card) const {
    game.targets |= only(card);
    game.placeable |= parent_.children_of[card];
  }

  void lift(Progress& game, int card) const {
    const int below = at_.under(card);
    game.moved |= only(card);
    game.space += below == usable_floor_;
    game.has_floor |= below == usable_floor_;
    game.uncovered |= only(below) & kAll;
    game.targets |= only(below) & kAll;
    game.placeable |= movers_.takers_of_buried(below);
  }

  // Makes the moves that use up nothing. Says whether they win, or leave more than `max_space`.
  bool play_free_moves(Progress& game, int max_space) const {
    while (game.space <= max_space) {
      const Cards ready = wanted_home(game.home) & (game.uncovered | game.moved);
      const Cards starting = movers_.starters & game.placeable;
      const Cards with_room = Metric::kRuns && game.space
                                  ? movers_.carried_by(starting) | (game.carriers & game.placeable)
                                  : 0;
      const Cards leaving = (ready | starting | with_room) & game.stuck();
      if (!(ready | leaving)) return game.home == parent_.deck;
      game.home |= ready;
      game.space += count(ready & game.parked);
      game.parked &= ~ready;
      game.targets |= ready | leaving;
      game.placeable |= parent_.children(ready | leaving);
      for (int card : Each{leaving}) lift(game, card);
    }
    return true;
  }

  // The payers whose parking may let a stalled game go on. Parking any other takes the only space,
  // and gives no card a move.
  Cards worth_parking(const Progress& game, bool has_floor) const {
    const Cards waiting = game.stuck() & movers_.starters;
    const Cards able = wanted_home(game.home) | (movers_.starters & game.placeable) | only(kFloor);
    const Cards floor_takes = has_floor ? movers_.starters : 0;
    Cards worthy = 0;
    for (int card : Each{waiting}) {
      const int below = at_.under(card);
      const Cards placed =
          movers_.takers_of_buried(below) | (parent_.children_of[card] & floor_takes);
      const Cards movable = (waiting ^ only(card)) | only(below);
      worthy |= Cards{((able & only(below)) | (placed & movable)) != 0} << card;
    }
    return worthy;
  }

  // Whether every choice stalls, with no detour to waste. Gives up if the space is used more than
  // kParkings times.
  template <int kParkings>
  bool stalls(Progress game, bool has_floor) const {
    if (play_free_moves(game, 1)) return false;
    if (!game.space) return true;
    if constexpr (kParkings == 0) {
      return false;
    } else {
      has_floor |= game.has_floor;
      for (int card : Each{worth_parking(game, has_floor)}) {
        Progress next = game;
        --next.space;
        next.parked |= only(card);
        if (has_floor) make_target(next, card);
        lift(next, card);
        if (!stalls<kParkings - 1>(next, has_floor)) return false;
      }
      return true;
    }
  }

  // The same with one detour to waste and no space. That detour moves a card from a cell, or a card
  // that is no payer, to where that card is not doomed; or else a payer to where it is.
  bool stalls_with_waste(Progress game) const {
    if (play_free_moves(game, 0)) return false;
    const Cards wasters =
        (game.parked & game.placeable) |
        (game.stuck() & (game.placeable | (movers_.starters & parent_.children(game.targets))));
    for (int card : Each{wasters}) {
      Progress next = game;
      make_target(next, card);
      if (has(game.parked, card)) {
        next.parked ^= only(card);
        ++next.space;
      } else {
        lift(next, card);
        if (Metric::kRuns && has(movers_.starters, card))
          next.carriers = parent_.parents(only(card)) & game.targets;
      }
      if (!stalls<kMaxParkings>(next, false)) return false;
    }
    return true;
  }

  const Layout& parent_;
  const Successor& at_;
  typename Metric::Movers movers_;
  int usable_floor_;  // kFloor, or no place at all if empty columns stay empty.
  Cards useful_manual_;
};

}  // namespace fewmoves::freecell
