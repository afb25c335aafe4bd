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
//
// Klondike's waste can be given as one more pile, in which a card blocks all that are under it.
#pragma once

#include <algorithm>
#include <span>

#include "rules.hpp"

namespace closed_set {

class Bound {
 public:
  using Waste = std::span<const std::uint8_t>;

  explicit Bound(const Rules& rules, bool takes_waste = false)
      : rules_(rules), has_key_ends_(rules.has_four_parents() || takes_waste) {
    // A card that lies as dealt has had the same cards under it all along.
    for (int card : Each{rules.start.at(kAsDealt)}) {
      for (int above = card, below; (below = rules.under(rules.start, above)) != kFloor;) {
        blocks_[0][card] |= kClubs << (above = below) & kDeck;
      }
      doomed_as_dealt_ |= blocks_[0][card] & only(card);
      enter(card, blocks_[0][card]);
    }
    reset_answers(1 << 12);
  }

  int of(const Position& position) {
    look_at(position);
    return count_payers();
  }

  // The quick half of `of`: it finds the doomed and the doubtful cards.
  void look_at(const Position& position, Waste waste = {}) {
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
    // From here on the waste counts as a run, whose cards have moved.
    for (Cards blocks = 0, run = 0; const int card : waste) {
      blocks_[1][card] = blocks;
      runs_[1][card] = run |= only(card);
      doomed_ |= blocks & only(card);
      on_parents_ |= only(card);
      blocks |= kClubs << card & kDeck;
    }
    doubtful_ = (as_dealt_ | on_parents_) & ~doomed_;
    if (!rules_.moves_runs()) doubtful_ &= ~at_.due();
    // A card that blocks no doubtful one can wait until they have gone, so it never has to pay.
    for (int card : Each{doubtful_ & on_parents_}) {
      doubtful_ ^= Cards{!(blocks_[1][card] & doubtful_)} << card;
    }
    payers_ = {};
  }

  // The slow half.
  int count_payers() {
    if (misses_ > answers_.size() && answers_.size() < kMaxAnswers) {
      reset_answers(4 * answers_.size());
    }
    // A position's whole set is soon asked for again or never, so those keep to a few slots.
    payers_ = cached(question(doubtful_, kRecentAnswers), [&] {
      update_blockers();
      return fewest_payers(question(trimmed(doubtful_), answers_.size()));
    });
    return std::popcount(doomed_) + payers_.count;
  }

  // Does the slow half only if the answer is in doubt.
  bool has_more_payers_than(int most) {
    if (std::popcount(doomed_ | doubtful_) <= most) return false;
    return std::popcount(doomed_) > most || count_payers() > most;
  }

  // The doomed cards of the position last given to `of`, and the doubtful ones that pay in some
  // best order. With a movable card in a cell, the bound would be one less if it is among these,
  // and else the same. Wherever the card goes, the bound is that or one more: only it may have to
  // pay again.
  Cards payers() const { return doomed_ | payers_.candidates; }

  Cards doubtful() const { return doubtful_; }
  Cards doomed_as_dealt() const { return doomed_as_dealt_; }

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
  // Asks for the payers among the cards of key[0]. They depend on what those block, and the rest of
  // the key says that: it has their places, and those of the cards under them, down to one on a
  // floor or as dealt.
  struct Question {
    Cards key[3], key_end;
    std::size_t slot;
  };

  bool has_moved(int card) const { return !(as_dealt_ & only(card)); }

  void reset_answers(std::size_t size) {
    answers_.assign(size, {});
    key_ends_.assign(has_key_ends_ ? size : 0, 0);
  }

  Question question(Cards cards, std::size_t slots) const {
    Cards runs = 0;
    for (int card : Each{cards & on_parents_}) runs |= runs_[1][card];
    const Cards low = at_.bits[0] & runs, middle = at_.bits[1] & runs, high = at_.bits[2] & runs;
    return {{cards, low, middle}, high, hash({cards, low, middle + 3 * high}) & (slots - 1)};
  }

  Payers cached(const Question& asked, auto compute) {
    const auto& [key, key_end, slot] = asked;
    Answer& known = answers_[slot];
    if ((key[0] ^ known.key[0]) | (key[1] ^ known.key[1]) | (key[2] ^ known.key[2]) ||
        (has_key_ends_ && key_end != key_ends_[slot])) {
      ++misses_;
      known = {{key[0], key[1], key[2]}, compute()};
      if (has_key_ends_) key_ends_[slot] = key_end;
    }
    return known.payers;
  }

  Payers fewest_payers(const Question& asked) {
    return cached(asked, [&]() -> Payers { return branch(asked.key[0]); });
  }

  // The payers among trimmed cards. One suit's lowest card goes home first, and all that block it
  // pay. Each suit is tried, unless another's blockers are among its own: those pay then too.
  [[gnu::noinline]] Payers branch(Cards cards) {
    if (!cards) return {};
    Cards blockers[4], choices[4];
    for (int suit = 0; suit < 4; ++suit) {
      const Cards own = cards & kClubs << suit;
      blockers[suit] = (blockers_[lowest(own | only(52))] & cards) | -Cards{!own};
    }
    int size = 0;
    for (int suit = 0; suit < 4; ++suit) {
      const Cards paying = choices[size] = blockers[suit];
      bool is_needless = false;
      for (int other = 0; other < 4; ++other) {
        is_needless |= !(blockers[other] & ~paying) & (blockers[other] != paying || other < suit);
      }
      size += !is_needless;
    }
    // All are asked before any is answered, so that their slots load side by side.
    Question rests[4];
    for (int i = 0; i < size; ++i) {
      rests[i] = question(trimmed(cards ^ choices[i]), answers_.size());
      __builtin_prefetch(&answers_[rests[i].slot]);
    }
    Cards candidates = 0, fewest = 51;
    for (int i = 0; i < size; ++i) {
      const Cards paid = std::popcount(choices[i]);
      if (paid > fewest) continue;
      const Payers rest = fewest_payers(rests[i]);
      const Cards total = paid + rest.count;
      candidates &= -Cards{total >= fewest};
      candidates |= (choices[i] | rest.candidates) & -Cards{total <= fewest};
      fewest = std::min(fewest, total);
    }
    return {candidates, fewest};
  }

  // Drops cards that never have to pay, until there is none. A suit's lowest card can go home first
  // if nothing blocks it. A card can go last if it blocks no suit's highest card, and so no other.
  Cards trimmed(Cards cards) const {
    for (Cards before = 0; before != cards;) {
      before = cards;
      Cards blocking = 0;
      for (int suit = 0; suit < 4; ++suit) {
        const Cards own = before & kClubs << suit;
        const bool is_blocked = blockers_[lowest(own | only(52))] & before;
        cards ^= own & -own & -Cards{!is_blocked};
        // An empty suit reads as the ace of clubs, which at worst keeps a card that could go.
        blocking |= blockers_[std::bit_width(own | 1) - 1];
      }
      cards &= blocking;
    }
    return cards;
  }

  // Makes `blockers_` right for the doubtful cards. Few differ from one position to the next.
  void update_blockers() {
    for (int card : Each{doubtful_ & (on_parents_ | entered_as_moved_)}) {
      enter(card, blocks_[has_moved(card)][card]);
    }
    entered_as_moved_ = (entered_as_moved_ & ~doubtful_) | (doubtful_ & on_parents_);
  }

  void enter(int card, Cards blocks) {
    for (int other : Each{blocks ^ entered_[card]}) blockers_[other] ^= only(card);
    entered_[card] = blocks;
  }

  // A zeroed entry is correct: of no cards, none pays.
  struct alignas(32) Answer {
    Cards key[3];
    Payers payers;
  };
  static constexpr std::size_t kRecentAnswers = 1 << 10, kMaxAnswers = 1 << 16;

  const Rules& rules_;
  const bool has_key_ends_;
  Cards doomed_as_dealt_ = 0;
  // `blockers_` has, for each card, those whose entry in `entered_` says that they block it.
  Cards entered_[52] = {}, blockers_[53] = {}, entered_as_moved_ = 0;
  std::vector<Answer> answers_;
  // In a pile, only the waste and a third or fourth parent set the last bit of a place. Those bits
  // of the keys are kept apart, so that in other games an answer fills just half a cache line.
  std::vector<Cards> key_ends_;
  std::size_t misses_ = 0;

  // Of the position last given to `of`.
  Position at_;
  Cards as_dealt_ = 0, on_parents_ = 0, doomed_ = 0, doubtful_ = 0;
  Cards blocks_[2][52] = {}, runs_[2][52] = {};  // By whether the card has moved, and by card.
  Payers payers_{};
};

}  // namespace closed_set
