// Move generation. A step is one move, with the moves into cells that uncover its two ends.
//
// LAZY CELLS: a card enters a cell only when the next move needs what lies under it. If 7H lies
// under KC, and 8S under 2D, then one step digs KC and 2D into cells and puts 7H on 8S. No step
// only moves KC into a cell.
//
// Some shortest plan opens with such a step. Take any, and its first move that fills no cell.
//
//   - An earlier move into a cell that uncovers neither end of that move can be made after it
//     instead. The plan is as long as before, and has more cells free meanwhile.
//   - If the move takes a card that was just dug out of its cell again, to another column or home,
//     the card could have gone there directly, so the plan was not shortest. But a card may return
//     to its own column, once that has been dug deeper, and there are steps for this.
//
// Under `runs` an empty column lets longer runs move, so a move into a cell that empties a column
// cannot always wait. It ends a step of its own, and the argument treats it as filling no cell.
//
// With safe moves (layout.hpp), begin with a shortest plan that sends a safe card home as soon as
// it is uncovered. Its first step then neither digs up such a card nor puts anything on it.
//
// UNDER AUTOPLAY a dig that uncovers a card of the rule's ends there, as a step that sends that
// card home. Any other move into a cell sets nothing off, and can still wait. Meanwhile the card
// under it stays covered, and may go home later than it did. But a card that the rule would take
// stays so until it is taken, so once both moves are made the same cards are home.
#pragma once

#include <span>

#include "freecell/layout.hpp"

namespace fewmoves::freecell {

struct Step {
  Cards dug;  // These go into cells first.
  int card;
  int target;         // A card, kFloor, kCell or kHome.
  Cards carried = 0;  // The rest of a run that moves with `card`.

  Cards moved() const { return only(card) | carried; }
  Cards lifted() const { return dug | moved(); }
  int cost() const { return count(dug) + (target != kHome); }
  // The same, where it costs a move to send one of the `manual` cards home.
  int cost_with(Cards manual) const { return cost() + (target == kHome && has(manual, card)); }
};

template <bool kRuns>
class Steps {
 public:
  // Finds the cards that free cells can uncover. Digging up an `idle` card costs a detour and
  // cannot lower the bound, so a step digs up at most `slack` of them.
  Steps(const Layout& layout, const Reductions& reductions, int slack = 0, Cards idle = 0)
      : at_(layout),
        is_lazy_(reductions.lazy_cells),
        playable_(at_.due(at_.position.home())),
        safe_(reductions.safe_moves ? playable_ & at_.safe_cards(at_.position.home()) : 0) {
    for (int top : Each{at_.exposed}) {
      Cards cover = 0;
      for (int card = top, cells = is_lazy_ ? at_.usable_cells : 0;; card = at_.under[card]) {
        cover_[card] = cover;
        top_[card] = static_cast<std::uint8_t>(top);
        reached_ |= only(card);
        cover |= only(card);
        if (cells-- == 0 || has(safe_ | at_.never_in_cell, card) || count(cover & idle) > slack)
          break;
        if (at_.under[card] == kFloor) {
          clearable_[clearable_count_++] = cover;
          break;
        }
      }
    }
    for (int card : Each{at_.position.in_cells()}) {
      cover_[card] = 0;
      top_[card] = kCell;
    }
  }

  template <class Visit>
  void for_each(Visit visit) const {
    // Only the start can have automatic moves left to make. The first sets off the others.
    const Cards waiting = safe_ & (at_.exposed | at_.position.in_cells());
    if (at_.autoplay != Autoplay::kNone && waiting) return visit(Step{0, lowest(waiting), kHome});
    const Cards sources = reached_ | at_.position.in_cells();
    for (int card : Each{sources & playable_}) {
      visit(Step{cover_[card], card, kHome});
    }
    // A safe card goes home as soon as it is uncovered, so it neither moves nor takes a card.
    const Cards movable = sources & ~safe_;
    const Cards targets = reached_ & ~safe_;
    struct {
      std::uint8_t card, target;
    } possible[4 * kCardCount];
    std::size_t size = 0;
    at_.for_each_parent([&](Code code) {
      for (int card : Each{movable & at_.children(targets, code)}) {
        const int target = at_.parent(card, code);
        const Cards dug = cover_[card] | cover_[target];
        const bool is_one_column = top_[card] == top_[target];
        // Which are possible cannot be predicted, so they are listed without a branch.
        possible[size] = {static_cast<std::uint8_t>(card), static_cast<std::uint8_t>(target)};
        size += any_holds(all_hold(!is_one_column, count(dug) <= at_.usable_cells),
                          all_hold(is_one_column, has(dug, card), at_.under[card] != target));
      }
    });
    for (auto [card, target] : std::span(possible, size)) {
      visit(Step{cover_[card] | cover_[target], card, target});
    }
    if (at_.empty_columns || clearable_count_) to_floors(movable, visit);
    if (!is_lazy_ && at_.usable_cells) {
      for (int card : Each{at_.exposed & ~safe_ & ~at_.never_in_cell}) visit(Step{0, card, kCell});
    }
    if constexpr (kRuns) {
      for (int i = 0; i < clearable_count_; ++i) empty_column(clearable_[i], visit);
      if (at_.longest_run(at_.free_cells, at_.empty_columns) == 1) return;
      const Cards placeable = at_.children(targets) | (at_.empty_columns ? at_.floor_takes() : 0);
      for (int last : Each{targets & at_.linked}) move_runs(last, placeable, targets, visit);
    }
  }

 private:
  // Visits the moves to floors. Empty columns are all alike, so one is cleared only when there is
  // none. A card that already lies on a floor gains nothing by another.
  template <class Visit>
  void to_floors(Cards movable, Visit& visit) const {
    for (int card : Each{movable & at_.floor_takes()}) {
      if (has(reached_, card) && at_.under[card] == kFloor) continue;
      for (int i = 0; i < (at_.empty_columns ? 1 : clearable_count_); ++i) {
        const Cards dug = cover_[card] | (at_.empty_columns ? 0 : clearable_[i]);
        if (count(dug) <= at_.usable_cells) visit(Step{dug, card, kFloor});
      }
    }
  }

  template <class Visit>
  void empty_column(Cards column, Visit& visit) const {
    for (int card : Each{column}) {
      if (at_.under[card] == kFloor) visit(Step{cover_[card], card, kCell});
    }
  }

  // Visits the moves of runs of two cards or more that end in `last`.
  template <class Visit>
  void move_runs(int last, Cards placeable, Cards targets, Visit& visit) const {
    for (int card : Each{at_.run_to[at_.under[last]] & placeable}) {
      const Cards carried = at_.run_to[last] & ~at_.run_to[card];
      const auto move = [&](Cards dug, int target, int spare_columns) {
        const int cells = at_.free_cells - count(dug);
        if (cells >= 0 && count(carried) < at_.longest_run(cells, spare_columns)) {
          visit(Step{dug, card, target, carried});
        }
      };
      for (int target : Each{at_.parents(only(card)) & targets}) {
        if (top_[target] == top_[last]) continue;
        move(cover_[last] | cover_[target], target, at_.empty_columns);
      }
      if (at_.empty_columns && has(at_.floor_takes(), card) && at_.under[card] != kFloor) {
        move(cover_[last], kFloor, at_.empty_columns - 1);
      }
    }
  }

  const Layout& at_;
  bool is_lazy_;
  Cards playable_;
  Cards safe_;
  Cards reached_ = 0;  // The cards that the free cells can uncover.
  CardSets cover_;     // For those, the cards on top of them.
  std::array<std::uint8_t, kPlaceCount> top_;
  std::array<Cards, kMaxColumns> clearable_;
  int clearable_count_ = 0;
};

}  // namespace fewmoves::freecell
