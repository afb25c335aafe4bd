// A position unpacked into the sets that move generation and the bound read.
#pragma once

#include <algorithm>
#include <array>

#include "freecell/position.hpp"

namespace fewmoves::freecell {

class Layout {
 public:
  explicit Layout(const Deal& deal)
      : deck((Cards{1} << 4 * deal.rules.ranks) - 1),
        never_in_cell(deal.constraints.never_in_cell),
        is_capped(deal.constraints.is_capped()),
        autoplay(deal.autoplay),
        max_cell_moves_(is_capped ? deal.constraints.max_cell_moves : kMaxCells),
        cells_(deal.rules.cells),
        columns_(static_cast<int>(deal.columns.size())),
        build_(deal.rules.build),
        runs_need_room_(deal.rules.runs_need_room),
        order_(deal.constraints),
        floor_takes_(fillers(deal.rules)) {
    for (int card : Each{deck}) {
      children_of[card] = children(only(card));
      run_to[card] = only(card);
    }
    Cards in_columns = 0;
    for (int index = 0; index < columns_; ++index) {
      int below = kFloor, height = 0;
      dealt_[index][0] = kFloor;
      for (int card : deal.columns[index]) {
        under[card] = dealt_under_[card] = static_cast<std::uint8_t>(below);
        blocks[card] = dealt_blocks_[card] = covering(below);
        dealt_[index][++height] = static_cast<std::uint8_t>(card);
        dealt_columns_[index] |= only(card);
        classify(card, dealt_doomed_, dealt_doubtful_);
        if (has(children_of[below], card)) dealt_on_parent_[code_for(card, below)] |= only(card);
        below = card;
      }
      in_columns |= dealt_columns_[index];
    }
    start.send_home(deck & ~in_columns);
    for (int card : deal.cell_cards) start.put_in_cells(only(card));
  }

  // Unpacks a position of the deal.
  void load(const Position& next) {
    for (int card : Each{position.moved() & ~next.moved()}) {
      under[card] = dealt_under_[card];
      blocks[card] = dealt_blocks_[card];
    }
    position = next;
    const Cards moved = position.moved();
    as_dealt = deck & ~position.not_as_dealt();
    doomed = dealt_doomed_ & as_dealt;
    doubtful = dealt_doubtful_ & as_dealt;
    free_cells = cells_ - count(position.in_cells());
    usable_cells = std::min(free_cells, max_cell_moves_ - position.cell_moves);
    empty_columns = -count(position.with(kOnFloor));
    exposed = moved;
    for (int index = 0; index < columns_; ++index) {
      const int height = count(as_dealt & dealt_columns_[index]);
      exposed |= only(dealt_[index][height]);
      empty_columns += height == 0;
    }
    // From the highest rank down, so that a card's parent is ready before it.
    for (Cards rest = moved; rest;) {
      const int card = highest(rest);
      rest ^= only(card);
      const int code = position.code(card);
      const int below = code == kOnFloor ? kFloor : parent(card, code);
      under[card] = static_cast<std::uint8_t>(below);
      blocks[card] = covering(below);
      exposed &= ~only(below);
      classify(card, doomed, doubtful);
    }
    exposed &= kAll;
    doubtful &= ~due(position.home());
  }

  // Sets `linked` and `run_to` for the loaded position. Only a search that moves runs needs them.
  void load_runs() {
    for (int card : Each{linked}) run_to[card] = only(card);
    linked = 0;
    for_each_parent([&](Code code) { linked |= lying_on_parent(position, code); });
    for (Cards rest = linked; rest; rest ^= only(highest(rest))) {
      run_to[highest(rest)] |= run_to[under[highest(rest)]];
    }
  }

  // A card, kFloor, or kCell for one that was not dealt in a column.
  int dealt_under(int card) const { return dealt_under_[card]; }

  // The cards that a card would block if it lay on `below`.
  Cards covering(int below) const { return blocks[below] | order_.from(below); }

  // The cards that are home, or that can go there once they are uncovered.
  Cards due(Cards home) const { return order_.due(home); }

  // The doomed cards once some are lifted, and those of them that are `moved` lie on `target`.
  Cards doomed_after(Cards lifted, Cards moved, int target) const {
    return (doomed & ~lifted) | (covering(target) & moved);
  }

  // Calls `inspect` while `blocks` is as if the run, which may be one card, lay on `target`.
  template <class Inspect>
  int with_run_on(Cards run, int target, Inspect inspect) {
    Cards before[13];
    int lifted = 0;
    for (Cards rest = run; rest; rest ^= only(target = highest(rest))) {
      before[lifted++] = std::exchange(blocks[highest(rest)], covering(target));
    }
    const int result = inspect();
    for (int card : Each{run}) blocks[card] = before[--lifted];
    return result;
  }

  // The cards that can lie on some card of the set, and those that some card of it can lie on.
  Cards children(Cards cards) const { return in_fitting_suits(cards) >> 4; }
  Cards parents(Cards cards) const { return in_fitting_suits(cards) << 4; }
  // Calls visit(code) for each of the parents that a card has in this game.
  void for_each_parent(auto visit) const {
    if (build_ != Build::kSuit) [[likely]] {
      visit(kOnFirstParent);
      visit(kOnSecondParent);
      if (build_ == Build::kColour) [[likely]] {
        return;
      }
      visit(kOnTwinSuit);
    }
    visit(kOnOwnSuit);
  }
  // One of a card's parents; the cards that have that parent in the set; and that parent of each.
  static int parent(int card, int code) { return (card + 4) ^ suit_flip(code); }
  static Cards children(Cards cards, int code) {
    return with_suits_flipped(cards, suit_flip(code)) >> 4;
  }
  static Cards parents(Cards cards, int code) {
    return with_suits_flipped(cards, suit_flip(code)) << 4;
  }
  // The cards of any position that lie on that parent.
  Cards lying_on_parent(const Position& other, int code) const {
    return other.with(code) | (dealt_on_parent_[code] & ~other.not_as_dealt());
  }
  bool builds_in_suit() const { return build_ == Build::kSuit; }
  Cards floor_takes() const { return floor_takes_; }
  bool continues_run(int card) const { return has(parents(only(card)) & kAll, under[card]); }

  int longest_run(int cells, int spare_columns) const {
    if (!runs_need_room_) return kCardCount;
    return (cells + 1) << (floor_takes_ == kAll ? spare_columns : 0);
  }

  // The free cells of another position, and its empty columns unless they stay empty.
  int space(const Position& other, Cards its_exposed) const {
    return cells_ - count(other.in_cells()) + fillable_columns(its_exposed);
  }
  int fillable_columns(Cards its_exposed) const {
    return floor_takes_ ? columns_ - count(its_exposed) : 0;
  }

  // SAFE MOVES (Raymond's rule): the cards that go home as soon as they are uncovered.
  //
  // A card is due if it is home or next in its suit. 7H is safe if it is due, and so are the
  // black sixes, which could be put on it, and the red fives, which could be put on those. The
  // black fours are then home, so nothing can ever be put on one of these five cards but another of
  // them.
  //
  // Take a shortest plan. Send 7H home now, and each of the other four home when it would first
  // move, and leave out their later moves. Every other card finds its target as before, with no
  // less room. So the new plan is legal, and no longer. For `runs`, see run_metric.hpp.
  //
  // With another building rule, the cards that could be put on 7H are others, and the argument is
  // the same. It fills no column that the first plan did not, so it holds for any rule of filling.
  //
  // Under an autoplay rule these are the rule's own cards, which go home whether that is safe or
  // not.
  Cards safe_cards(Cards home) const {
    const Cards next = due(home) & ~home;
    const Cards wanted = parents(deck & ~due(home));
    const Cards by_raymond = next & ~wanted & ~parents(wanted);
    if (autoplay == Autoplay::kNone) [[likely]] {
      return by_raymond;
    }
    // Horne's rule takes a card whose children are home, and any two, since no ace stays on it.
    const Cards by_horne = next & ~parents(deck & ~home & ~kAces);
    return autoplay == Autoplay::kGreedy  ? next
           : autoplay == Autoplay::kHorne ? by_horne
                                          : by_horne | by_raymond;
  }

  // The due cards that cost a move to send home: under an autoplay rule, those that it leaves.
  Cards manual_cards(Cards home) const {
    return autoplay == Autoplay::kNone ? 0 : due(home) & ~home & ~safe_cards(home);
  }

  // Records in `next` that `card` lies on `below`. A card back where it was dealt is as dealt, so
  // that each position has one key.
  void place(Position& next, int card, int below) const {
    const bool is_back = dealt_under_[card] == below && !has(next.not_as_dealt(), below);
    next.put_in_column(card, is_back ? kAsDealt : code_for(card, below));
  }

  Cards deck;
  Cards never_in_cell;
  bool is_capped;
  Autoplay autoplay;
  Position start;

  Position position;
  Cards as_dealt = 0;
  Cards exposed = 0;
  // A card blocks every card that cannot go home while it stays: those under it, and the higher
  // cards of their suits. So 9H over 4H blocks itself, and is doomed to a detour. Any other card
  // that blocks something is doubtful. With 9H over 4S and 9S over 4H, each nine blocks the other:
  // they form a cycle, and one must make a detour. Doomed and doubtful cards are the payers.
  //
  // A due card is not counted as doubtful. Whatever blocks it lies over it, and so blocks
  // all that it does: a cycle through it is still a cycle without it.
  Cards doomed = 0;
  Cards doubtful = 0;
  int free_cells = 0;
  int usable_cells = 0;  // As many of those as the cap on cell moves allows.
  int empty_columns = 0;
  std::array<std::uint8_t, kPlaceCount> under = filled(kCell);
  CardSets blocks{};
  CardSets children_of{};
  Cards linked = 0;   // The cards that lie on a parent.
  CardSets run_to{};  // Each card, and those under it in its run.

 private:
  static std::array<std::uint8_t, kPlaceCount> filled(std::uint8_t place) {
    std::array<std::uint8_t, kPlaceCount> places;
    places.fill(place);
    return places;
  }

  Cards in_fitting_suits(Cards cards) const {
    if (build_ == Build::kColour) [[likely]] {
      return other_colour(cards);
    }
    return build_ == Build::kSuit ? cards : any_suit(cards);
  }

  static int code_for(int card, int below) {
    constexpr int kByFlip =
        kOnOwnSuit | kOnFirstParent << 4 | kOnSecondParent << 8 | kOnTwinSuit << 12;
    return below == kFloor ? kOnFloor : kByFlip >> 4 * ((card ^ below) & 3) & 7;
  }

  void classify(int card, Cards& doomed_cards, Cards& doubtful_cards) const {
    doomed_cards |= blocks[card] & only(card);
    doubtful_cards |= blocks[card] ? ~blocks[card] & only(card) : 0;
  }

  int max_cell_moves_;
  int cells_;
  int columns_;
  Build build_;
  bool runs_need_room_;
  HomeOrder order_;
  Cards floor_takes_;
  std::array<std::array<std::uint8_t, kCardCount + 1>, kMaxColumns> dealt_{};  // By height.
  std::array<Cards, kMaxColumns> dealt_columns_{};
  std::array<std::uint8_t, kPlaceCount> dealt_under_ = filled(kCell);
  CardSets dealt_blocks_{};
  Cards dealt_on_parent_[kOnOwnSuit + 1] = {};
  Cards dealt_doomed_ = 0;
  Cards dealt_doubtful_ = 0;
};

}  // namespace fewmoves::freecell
