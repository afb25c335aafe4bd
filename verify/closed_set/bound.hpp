// THE BOUND. A card that makes no detour goes home from where it lies, before any card under it. So
// every plan makes at least as many detours as the best order of going home leaves cards that lie
// over an earlier one. Those cards pay.
//
// A card blocks the cards under it and the higher cards of their suits: none can go home while it
// stays. One that blocks itself, as 9H does on 4H, is doomed, and pays in every order. One
// that is due never has to: it can go as soon as the cards on it have, which block all that it
// does. The others in the columns are doubtful.
//
// If runs can move, the cards that pay are those at which a detour starts. One that lies on its
// parent may be carried off, so it blocks only that parent and the higher cards of the parent's
// suit. The cards on a due card then need not block all that it does, so it is doubtful too.
#pragma once

#include <algorithm>

#include "rules.hpp"

namespace closed_set {

class Bound {
 public:
  explicit Bound(const Rules& rules) : rules_(rules) {
    // A card that lies as dealt has had the same cards under it all along.
    for (int card : Each{rules.start.at(kAsDealt)}) {
      for (int above = card, below; (below = rules.under(rules.start, above)) != kFloor;) {
        blocks_[kAsDealt][card] |= kClubs << (above = below) & kDeck;
      }
      doomed_as_dealt_ |= blocks_[kAsDealt][card] & only(card);
    }
  }

  int of(const Position& position) {
    at_ = position;
    on_parents_ = at_.on_parents();
    doomed_ = doomed_as_dealt_ & at_.at(kAsDealt);
    // From the highest rank down, so that each parent comes before its child.
    for (Cards rest = on_parents_; rest;) {
      const int card = std::bit_width(rest) - 1, parent = rules_.under(at_, card);
      const int place = at_.place_of(card), its_place = at_.place_of(parent);
      blocks_[place][card] = kClubs << parent & kDeck;
      runs_[place][card] = only(card);
      if (!rules_.moves_runs()) {
        blocks_[place][card] |= blocks_[its_place][parent];
        runs_[place][card] |= only(parent) | runs_[its_place][parent];
      }
      doomed_ |= blocks_[place][card] & only(card);
      rest ^= only(card);
    }
    doubtful_ = (at_.at(kAsDealt) | on_parents_) & ~doomed_;
    if (!rules_.moves_runs()) doubtful_ &= ~at_.due();
    has_blockers_ = false;
    payers_ = fewest_payers(doubtful_);
    return std::popcount(doomed_) + payers_;
  }

  // The bound of the position last given to `of`, if this movable card were in a cell. Wherever the
  // card goes, the bound is that or one more: only the card itself may have to pay again.
  int without(int card) {
    const int payers = doubtful_ & only(card) ? fewest_payers(doubtful_ ^ only(card)) : payers_;
    return std::popcount(doomed_ & ~only(card)) + payers;
  }

  // Grows the cache to `answers` entries, a power of two, which empties it.
  void make_room_for(std::size_t answers) {
    if (answers > answers_.size() && answers <= kMaxAnswers) answers_.assign(answers, {});
  }

 private:
  // The fewest of the cards that must pay, cached. It depends on what the cards block, and the key
  // says that: it has their places, and those of the cards under them, down to one on a floor or as
  // dealt.
  int fewest_payers(Cards cards) {
    Cards runs = 0;
    for (int card : Each{cards & on_parents_}) runs |= runs_[at_.place_of(card)][card];
    const Cards key[3] = {cards, at_.bits[0] & runs, at_.bits[1] & runs};
    Answer& known = answers_[hash(key) & (answers_.size() - 1)];
    if ((key[0] ^ known.key[0]) | (key[1] ^ known.key[1]) | (key[2] ^ known.key[2])) {
      known = {{key[0], key[1], key[2]}, compute(cards)};
    }
    return known.payers;
  }

  // The same by branching. One suit's lowest card goes home first, and all that block it pay. Each
  // suit is tried, unless another's blockers are among its own: paying those first loses nothing.
  int compute(Cards cards) {
    if (!cards) return 0;
    if (!has_blockers_) find_blockers();
    if (const Cards rest = stuck(cards); rest != cards) return fewest_payers(rest);
    Cards blockers[4];
    for (int suit = 0; suit < 4; ++suit) {
      const Cards own = cards & kClubs << suit;
      blockers[suit] = own ? blockers_[lowest(own)] & cards : kDeck;
    }
    int fewest = 52;
    for (int suit = 0; suit < 4; ++suit) {
      const Cards paying = blockers[suit];
      bool is_worse = std::popcount(paying) >= fewest;
      for (int other = 0; other < 4; ++other) {
        is_worse |= !(blockers[other] & ~paying) & (blockers[other] != paying || other < suit);
      }
      if (!is_worse)
        fewest = std::min(fewest, std::popcount(paying) + fewest_payers(stuck(cards ^ paying)));
    }
    return fewest;
  }

  // Sends home each suit's lowest card while nothing blocks it, and returns the rest.
  Cards stuck(Cards cards) const {
    for (Cards before = 0; before != cards;) {
      before = cards;
      for (int suit = 0; suit < 4; ++suit) {
        const int card = lowest((before & kClubs << suit) | only(52));
        cards &= ~(Cards{!(blockers_[card] & before)} << card);
      }
    }
    return cards;
  }

  void find_blockers() {
    std::fill(std::begin(blockers_), std::end(blockers_), 0);
    for (int card : Each{doubtful_}) {
      const Cards blocked = blocks_[at_.place_of(card)][card];
      for (int suit = 0; suit < 4; ++suit)
        blockers_[lowest(blocked & kClubs << suit)] |= only(card);
    }
    for (int card = 4; card < 52; ++card) blockers_[card] |= blockers_[card - 4];
    has_blockers_ = true;
  }

  // A zeroed entry is correct: of no cards, none pays.
  struct alignas(32) Answer {
    Cards key[3];
    int payers;
  };
  static constexpr std::size_t kMaxAnswers = 1 << 20;

  const Rules& rules_;
  Position at_;
  Cards on_parents_ = 0, doomed_ = 0, doubtful_ = 0, doomed_as_dealt_ = 0;
  int payers_ = 0;
  bool has_blockers_ = false;
  Cards blocks_[4][52] = {}, runs_[4][52] = {};  // By place and card.
  Cards blockers_[65] = {};                      // By card. The lowest of no cards is 64.
  std::vector<Answer> answers_{1 << 15};
};

}  // namespace closed_set
