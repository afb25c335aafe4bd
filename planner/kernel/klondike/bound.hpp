// The lower bound on the cost of a win. A plan pays for four things:
//
//   - the draws that empty the stock;
//   - the cards that it draws again, at a draw for each one, two or three: at least as many as the
//     easier game of passes.hpp leaves over;
//   - the moves of the cards that are now in the columns;
//   - the moves of the other cards to the columns.
//
// THE LATTICE (freecell/lattice.hpp) counts the moves of the cards in the columns. A card that
// never makes a move of its own, though it may be carried, stays on the card under it until it goes
// home. So it blocks that card, and if that is face down then all below it too. The cards that
// move must break all cycles.
//
// A card of the talon blocks others too, if it goes straight home in the first pass that could play
// it. If it does not, it moves to a column or is drawn once more. So a second count, over all the
// cards, bounds the sum of all moves and those further cards drawn.
//
// NEEDED PARENTS count moves of the other cards. Say 9H lies as dealt over 4H, so it must move, and
// each black ten is in the talon, home or under 9H. Then one of them must come to a column first.
// If the red jacks are out of reach too, so must one of those.
//
// The bound is the least cost that meets all these counts. It is consistent, since:
//
//   - A move changes what one card blocks. Otherwise it only adds to what the cards of the talon
//     block, or else makes one wait a pass longer, which is counted in its place.
//   - A move lowers the columns' count and the needed parents by at most one between them. A card
//     that can move has a parent in a column, so it needs none.
//   - A card that goes home is blocked by none, so it is in no cycle.
//   - When the waste is turned over, the draws that empty the new stock stand for a card drawn
//     again for each card in it. That covers all that the first pass added to the counts.
#pragma once

#include <memory>

#include "freecell/bound_cache.hpp"
#include "freecell/lattice.hpp"
#include "klondike/passes.hpp"

namespace fewmoves::klondike {

class Bound {
 public:
  // The bound of a position that is known to be lost. All others are less.
  static constexpr int kLost = 127;

  Bound(const Layout& layout, const Reductions& reductions, MemoryBudget& budget, int threads)
      : reductions_(reductions),
        use_avx2_(reductions.vector_instructions && has_avx2()),
        cache_(std::make_shared<freecell::BoundCache>(budget, threads)) {
    for (int card = 0; card < kCardCount; ++card) {
      for (int below : Each{layout.all_under[card]}) dealt_blocks_[card] |= and_higher(below);
      dealt_doomed_ |= dealt_blocks_[card] & only(card);
    }
  }

  void prefetch(const Position& at) const { cache_->prefetch(query(at).hash()); }

  // Returns the bound, or any number over `most` if the bound is.
  [[gnu::noinline]] int of(const Layout& layout, const Position& at, int most = kLost) const {
    return dispatch(use_avx2_, [&] { return compute(layout, at, most); });
  }

 private:
  // What the columns hold settles their count and the needed parents.
  static freecell::BoundCache::Query query(const Position& at) {
    return {{at.dealt, at.on[0], at.on[1]}};
  }

  int compute(const Layout& layout, const Position& at, int most) const {
    CardSets blocks = dealt_blocks_;
    for (int side : {0, 1}) {
      for (int card : Each{at.on[side]}) blocks[card] = and_higher(parent_of(card, side));
    }
    const int moves = cache_->get(query(at), [&] {
      return (reductions_.needed_parents ? needed_parents(layout, at) : 0) +
             feedback_size(blocks, at.in_columns(), kCardCount);
    });
    const int certain = moves + layout.draws_for(count(at.stock));
    const auto total = [&](int drawn_again) {
      return std::min(certain + layout.draws_for(drawn_again), kLost - 1);
    };
    if (!reductions_.passes || total(0) > most) return total(0);
    const int left_over = Passes(layout, at).play(blocks);
    if (left_over == Passes::kLost) return kLost;
    if (total(left_over) > most || !(at.waste | at.stock)) return total(left_over);
    const int too_many = moves + (most - certain) * layout.draw_size - left_over + 1;
    const int payers = feedback_size(blocks, layout.deck & ~at.home, too_many);
    return total(left_over + std::max(0, payers - moves));
  }

  // The fewest of the cards that break all cycles among them, or any number from `most` up.
  int feedback_size(const CardSets& blocks, Cards cards, int most) const {
    if (!reductions_.lattice) return 0;
    Cards doomed = 0;
    for (int card : Each{cards}) doomed |= blocks[card] & only(card);
    if (count(doomed) >= most) return most;
    cards ^= doomed;
    // A card that blocks none or is blocked by none is in no cycle. Dropping those makes the
    // lattice far smaller. Most cards block higher ones, so the highest go first.
    for (Cards before = 0; before != cards;) {
      before = cards;
      Cards blocked = 0;
      for (Cards rest = cards; rest; rest ^= only(highest(rest))) {
        const Cards own = blocks[highest(rest)] & cards;
        blocked |= own;
        cards ^= if_so(!own, only(highest(rest)));
      }
      cards &= blocked;
    }
    if (!cards) return count(doomed);
    return count(doomed) +
           freecell::lattice_feedback_size(use_avx2_, blocks, cards, most - count(doomed));
  }

  int needed_parents(const Layout& layout, const Position& at) const {
    Cards needed = 0;
    for (int card : Each{dealt_doomed_ & at.dealt}) {
      const Cards in_reach = at.in_columns() & ~layout.all_under[card];
      const Cards out_of_reach = layout.deck & ~(in_reach | twins(in_reach));
      for (Cards pair = only(card); (pair = parents(pair) & out_of_reach);) needed |= pair;
    }
    return count(needed) / 2;
  }

  Reductions reductions_;
  bool use_avx2_;
  std::shared_ptr<freecell::BoundCache> cache_;
  CardSets dealt_blocks_{};
  Cards dealt_doomed_ = 0;
};

}  // namespace fewmoves::klondike
