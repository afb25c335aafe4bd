// Writes out the quick search's plan: it names the cells, splits runs and cuts needless moves.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "quick/game.hpp"

namespace fewmoves::quick {

// A set of piles, with a bit for each.
using PileSet = std::uint32_t;

class PlanWriter {
 public:
  PlanWriter(const Cells& cells, bool runs_need_room, bool moves_runs)
      : runs_need_room_(runs_need_room), splits_runs_(runs_need_room && !moves_runs) {
    moves_.reserve(256);
    for (int pile = kFirstCell; const auto& card : cells) {
      if (card) cell_of_.at(*card) = pile;
      free_cells_ |= PileSet{!card} << pile++;
    }
  }

  // Adds the move of a card, with those on it. Either pile may be kFirstCell for any cell.
  // `spare_columns` are the empty ones that any card may fill.
  void add(int card, Move move, PileSet spare_columns) {
    if (move.source == kFirstCell) {
      move.source = cell_of_[card];
      free_cells_ |= PileSet{1} << move.source;
    } else if (move.target == kFirstCell) {
      move.target = cell_of_[card] = std::countr_zero(free_cells_);
      free_cells_ &= free_cells_ - 1;
    }
    if (splits_runs_) return split(move, spare_columns & ~(PileSet{1} << move.target));
    moves_.push_back(move);
  }

  void cut_needless_moves() {
    // Backwards, so that a move meets the later ones as they are after their own cuts.
    for (int first = static_cast<int>(moves_.size()) - 1; first >= 0; --first) {
      while (moves_[first].cards && join_with_next_move(first)) {
      }
    }
    std::erase_if(moves_, [](Move move) { return !move.cards; });
  }

  std::vector<Move> take() { return std::move(moves_); }

 private:
  // Moves a run card by card. What the cells cannot hold waits in a spare column.
  void split(Move move, PileSet spare_columns) {
    const auto [source, target, cards] = move;
    if (cards == 1) return moves_.push_back(move);
    const int too_many = cards - 1 - std::popcount(free_cells_);
    const int waiting = too_many > 0 ? std::min(too_many, cards / 2) : 1;
    const int place = std::countr_zero(too_many > 0 ? spare_columns : free_cells_);
    const PileSet others = spare_columns & ~(PileSet{1} << place), free_cells = free_cells_;
    free_cells_ &= ~(PileSet{1} << place);
    split({source, place, waiting}, others);
    split({source, target, cards - waiting}, others);
    split({place, target, waiting}, others);
    free_cells_ = free_cells;
  }

  // The piles on which a move depends. A run that needs room depends on all.
  PileSet piles_of(Move move) const {
    if (move.cards > 1 && runs_need_room_) return ~PileSet{0};
    return move.cards ? PileSet{1} << move.source | PileSet{1} << move.target : 0;
  }

  // If the cards move on before anything else happens to their pile, one move may do for the two:
  // the later, if their first pile is left alone meanwhile, or the earlier, if their last one is.
  // A move that is cut is left with no cards.
  bool join_with_next_move(std::size_t first) {
    Move& earlier = moves_[first];
    if (earlier.target >= kFirstFoundation) return false;
    PileSet used = 0;
    std::size_t next = first + 1;
    for (; next < moves_.size() && !(piles_of(moves_[next]) >> earlier.target & 1); ++next) {
      used |= piles_of(moves_[next]);
    }
    if (next == moves_.size()) return false;
    Move& later = moves_[next];
    if (later.source != earlier.target || later.cards != earlier.cards) return false;
    const Move joined{earlier.source, later.target, earlier.cards};
    const bool can_wait = !(used >> joined.source & 1);
    if (piles_of(joined) == ~PileSet{0} || (!can_wait && used >> joined.target & 1)) return false;
    earlier.cards = later.cards = 0;
    if (is_cell(joined.source) && is_cell(joined.target)) {
      swap_piles(can_wait ? next : first, joined.source, joined.target);
    } else if (joined.source != joined.target) {
      (can_wait ? later : earlier) = joined;
    }
    return true;
  }

  static bool is_cell(int pile) { return pile >= kFirstCell && pile < kFirstFoundation; }

  void swap_piles(std::size_t from, int one, int other) {
    for (; from < moves_.size(); ++from) {
      for (int* pile : {&moves_[from].source, &moves_[from].target}) {
        if (*pile == one || *pile == other) *pile ^= one ^ other;
      }
    }
  }

  bool runs_need_room_, splits_runs_;
  PileSet free_cells_ = 0;
  std::array<int, freecell::kCardCount> cell_of_{};
  std::vector<Move> moves_;
};

}  // namespace fewmoves::quick
