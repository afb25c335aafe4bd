// THE BOUND. A card that makes no detour goes home from where it lies, before any card under it. So
// every plan makes at least as many detours as the best order of going home leaves cards that lie
// over an earlier one. Those cards pay. This asks nothing about where a detour may go, so it holds
// however columns build and fill.
//
// A card blocks the cards under it and the higher cards of their suits: none can go home while it
// stays. One that blocks itself, as 9H does on 4H, is doomed, and pays in every order. One
// that is due never has to: it can go as soon as the cards on it have, which block all that it
// does. The others in the columns are doubtful.
//
// If runs can move, the cards that pay are those at which a detour starts. One that lies on its
// parent may be carried off, so it blocks only that parent and the higher cards of the parent's
// suit. The cards on a due card then need not block all that it does, so it is doubtful too. No
// other card can be carried, however much room there is, so this holds for unlimited runs too.
#pragma once

#include <algorithm>
#include <array>

#include "rules.hpp"

namespace closed_set {

class Bound {
 public:
  explicit Bound(const Rules& rules) : rules_(rules) {
    // A card that lies as dealt has had the same cards under it all along.
    for (int card : Each{rules.start.at(kAsDealt)}) {
      for (int above = card, below; (below = rules.under(rules.start, above)) != kFloor;) {
        blocks_[0][card] |= kClubs << (above = below) & kDeck;
      }
      doomed_as_dealt_ |= blocks_[0][card] & only(card);
    }
    add_blockers(blockers_as_dealt_, rules.start.at(kAsDealt), blocks_[0]);
    reset_answers(1 << 12);
  }

  int of(const Position& position) {
    if (misses_ > answers_.size() && answers_.size() < kMaxAnswers) {
      reset_answers(4 * answers_.size());
    }
    at_ = position;
    as_dealt_ = at_.at(kAsDealt);
    on_parents_ = at_.on_parents();
    doomed_ = doomed_as_dealt_ & as_dealt_;
    for (int card : Each{at_.at(kOnFloor)}) blocks_[1][card] = runs_[1][card] = 0;
    // From the highest rank down, so that each parent comes before its child.
    for (Cards rest = on_parents_; rest;) {
      const int card = std::bit_width(rest) - 1;
      const int parent = rules_.under(at_, card);
      Cards blocks = kClubs << parent & kDeck, run = only(card);
      if (!rules_.moves_runs()) {
        blocks |= blocks_[has_moved(parent)][parent];
        run |= only(parent) | runs_[has_moved(parent)][parent];
      }
      blocks_[1][card] = blocks;
      runs_[1][card] = run;
      doomed_ |= blocks & only(card);
      rest ^= only(card);
    }
    doubtful_ = (as_dealt_ | on_parents_) & ~doomed_;
    if (!rules_.moves_runs()) doubtful_ &= ~at_.due();
    // A card that blocks no doubtful one can wait until they have gone, so it never has to pay.
    for (int card : Each{doubtful_ & on_parents_}) {
      doubtful_ ^= Cards{!(blocks_[1][card] & doubtful_)} << card;
    }
    has_blockers_ = false;
    payers_ = fewest_payers(doubtful_);
    return std::popcount(doomed_) + payers_.count;
  }

  // The doomed cards of the position last given to `of`, and the doubtful ones that pay in some
  // best order. With a movable card in a cell, the bound would be one less if it is among these,
  // and else the same. Wherever the card goes, the bound is that or one more: only it may have to
  // pay again.
  Cards payers() const { return doomed_ | payers_.candidates; }

  // Whether a movable card of that position would be doomed on the target, and so pay again.
  bool is_doomed_on(int card, int target) const {
    if (target >= kFloor || rules_.moves_runs()) return false;
    return blocks_[has_moved(target)][target] & only(card);
  }

  std::size_t memory_bytes() const {
    return answers_.size() * sizeof(Answer) + key_ends_.size() * sizeof(Cards);
  }

 private:
  // The fewest cards that must pay, and every card that is in some such set of them.
  struct Payers {
    Cards candidates : 56, count : 8;
  };
  // For each card, those that block it. The lowest of no cards is 64.
  using Blockers = std::array<Cards, 65>;

  bool has_moved(int card) const { return !(as_dealt_ & only(card)); }

  void reset_answers(std::size_t size) {
    answers_.assign(size, {});
    key_ends_.assign(rules_.has_four_parents() ? size : 0, 0);
  }

  // The payers among the cards, cached. They depend on what the cards block, and the key says that:
  // it has their places, and those of the cards under them, down to one on a floor or as dealt.
  Payers fewest_payers(Cards cards) {
    Cards runs = 0;
    for (int card : Each{cards & on_parents_}) runs |= runs_[1][card];
    const Cards key[3] = {cards, at_.bits[0] & runs, at_.bits[1] & runs};
    const Cards key_end = at_.bits[2] & runs;
    const std::size_t slot = hash({key[0], key[1], key[2] + 3 * key_end}) & (answers_.size() - 1);
    Answer& known = answers_[slot];
    const bool has_ends = !key_ends_.empty();
    if ((key[0] ^ known.key[0]) | (key[1] ^ known.key[1]) | (key[2] ^ known.key[2]) ||
        (has_ends && key_end != key_ends_[slot])) {
      ++misses_;
      known = {{key[0], key[1], key[2]}, compute(cards)};
      if (has_ends) key_ends_[slot] = key_end;
    }
    return known.payers;
  }

  // The same by branching. One suit's lowest card goes home first, and all that block it pay. Each
  // suit is tried, unless another's blockers are among its own: those pay in that case too.
  Payers compute(Cards cards) {
    if (!cards) return {};
    if (!has_blockers_) {
      blockers_ = blockers_as_dealt_;
      for (Cards& blockers : blockers_) blockers &= as_dealt_;
      add_blockers(blockers_, doubtful_ & on_parents_, blocks_[1]);
      has_blockers_ = true;
    }
    // Smaller sets come from `stuck` already.
    if (cards == doubtful_) {
      if (const Cards rest = stuck(cards); rest != cards) return fewest_payers(rest);
    }
    Cards blockers[4];
    for (int suit = 0; suit < 4; ++suit) {
      const Cards own = cards & kClubs << suit;
      blockers[suit] = own ? blockers_[lowest(own)] & cards : kDeck;
    }
    Cards candidates = 0, fewest = 51;
    for (int suit = 0; suit < 4; ++suit) {
      const Cards paying = blockers[suit], paid = std::popcount(paying);
      bool is_needless = paid > fewest;
      for (int other = 0; other < 4; ++other) {
        is_needless |= !(blockers[other] & ~paying) & (blockers[other] != paying || other < suit);
      }
      if (is_needless) continue;
      const Payers rest = fewest_payers(stuck(cards ^ paying));
      if (paid + rest.count < fewest) candidates = 0, fewest = paid + rest.count;
      if (paid + rest.count == fewest) candidates |= paying | rest.candidates;
    }
    return {candidates, fewest};
  }

  // Sends home each suit's lowest card while nothing blocks it, and returns the rest.
  Cards stuck(Cards cards) const {
    for (Cards before = 0; before != cards;) {
      before = cards;
      for (int suit = 0; suit < 4; ++suit) {
        const Cards own = before & kClubs << suit;
        const bool is_blocked = blockers_[lowest(own | only(52))] & before;
        cards ^= own & -own & -Cards{!is_blocked};
      }
    }
    return cards;
  }

  static void add_blockers(Blockers& blockers, Cards cards, const Cards (&blocks)[52]) {
    for (int card : Each{cards}) {
      for (int suit = 0; suit < 4; ++suit) {
        blockers[lowest(blocks[card] & kClubs << suit)] |= only(card);
      }
    }
    for (int card = 4; card < 52; ++card) blockers[card] |= blockers[card - 4];
  }

  // A zeroed entry is correct: of no cards, none pays.
  struct alignas(32) Answer {
    Cards key[3];
    Payers payers;
  };
  static constexpr std::size_t kMaxAnswers = 1 << 16;

  const Rules& rules_;
  Cards doomed_as_dealt_ = 0;
  Blockers blockers_as_dealt_{};
  std::vector<Answer> answers_;
  // In a column, only a third or fourth parent sets the last bit of a place. Those bits of the keys
  // are kept apart, so that in other games an answer fills just half a cache line.
  std::vector<Cards> key_ends_;
  std::size_t misses_ = 0;

  // Of the position last given to `of`.
  Position at_;
  Cards as_dealt_ = 0, on_parents_ = 0, doomed_ = 0, doubtful_ = 0;
  Cards blocks_[2][52] = {}, runs_[2][52] = {};  // By whether the card has moved, and by card.
  Blockers blockers_{};
  bool has_blockers_ = false;
  Payers payers_{};
};

}  // namespace closed_set
