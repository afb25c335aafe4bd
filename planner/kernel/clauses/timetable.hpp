// The clauses of each time, as masks, and what they leave of the search's reductions.
//
// A reduction is argued by changing a shortest plan into one that the search tries. Under clauses
// it stays on only where the changed plan is sure to satisfy them too. The lattice bound and dead
// ends change no plan: they hold in the plain game, and clauses only take plans away.
//
// EARLY ARRIVALS. Say that from some time on the clauses only *tighten*: each time has all those of
// the time before. Then the rest of a plan can as well be played sooner, since each of its moves
// meets no more clauses than it did. So of two arrivals at a position the earlier is at least as
// good, and the time is no longer part of the state. Before then it is, and so is the place in a
// loop of several phases.
//
// LAZY CELLS (freecell/steps.hpp) put off moves into cells, and leave some out. Each position of
// the new plan has the same cards home as a position of the old plan that came no sooner, and only
// some of its cards in cells. So they hold from the time at which the clauses only tighten, if each
// clause looks at one position, and there only at what is home, or at what is not in the cells.
//
// SAFE MOVES (freecell/layout.hpp) and TIGHT SAFE MOVES (freecell/expansion.hpp) send a card home
// now, which puts other moves off. So they wait for the *steady* phase, from which the clauses are
// the same at every time. The move home itself is checked like any other. Every later move of the
// new plan is one of the old plan, by the same card, and the positions around it differ only in
// that some cards are home already. That can falsify a literal in two ways:
//
//   - It says that such a card is in a cell, on a floor, on a card, or not home. The card is then
//     *guarded*, and no reduction sends it home. But the clause still holds if it also has a
//     literal that is true whenever that card is home after the move, and then it guards nothing.
//   - It says that many cells are in use, that few columns are empty, or that the game is not won.
//     Then every card is guarded.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "clauses/game.hpp"
#include "freecell/layout.hpp"

namespace fewmoves::clauses {

using freecell::Cards;
using freecell::Layout;
using freecell::Position;

class Timetable {
 public:
  static constexpr int kMaxPhases = 1 << 15;

  Timetable(const freecell::Deal& deal, std::vector<Clauses> phases, int loop_start,
            bool early_arrivals)
      : start_(deal),
        columns_(static_cast<int>(deal.columns.size())),
        last_(static_cast<int>(phases.size()) - 1),
        loop_start_(loop_start),
        steady_cells_(deal.rules.cells) {
    if (loop_start < 0 || loop_start > last_ || last_ >= kMaxPhases) {
      throw std::invalid_argument("not a loop of the timetable");
    }
    for (const auto& column : deal.columns) {
      if (!column.empty()) dealt_on_floor_ |= freecell::only(column[0]);
    }
    for (Clauses& clauses : phases) {
      for (Clause& clause : clauses) std::sort(clause.begin(), clause.end());
      std::sort(clauses.begin(), clauses.end());
      std::vector<Term>& terms = terms_.emplace_back();
      for (const Clause& clause : clauses) compile(clause, terms);
    }
    if (loop_start_ < last_) return;
    int tightens_from = last_;
    while (tightens_from &&
           std::includes(phases[tightens_from].begin(), phases[tightens_from].end(),
                         phases[tightens_from - 1].begin(), phases[tightens_from - 1].end())) {
      --tightens_from;
    }
    if (early_arrivals) timeless_from_ = tightens_from;
    if (std::all_of(phases.back().begin(), phases.back().end(), allows_lazy_cells)) {
      lazy_from_ = tightens_from;
    }
    for (const Clause& clause : phases.back()) {
      guarded_ |= guarded_by(clause);
      if (clause.size() == 1 && clause[0].kind == Kind::kCellsInUse && !clause[0].is_positive &&
          !clause[0].is_before) {
        steady_cells_ = std::clamp(clause[0].subject - 1, 0, steady_cells_);
      }
    }
  }

  // The phase of the time after one that is in this phase.
  int next(int phase) const { return phase < last_ ? phase + 1 : loop_start_; }
  bool is_steady(int phase) const { return next(phase) == phase; }
  // A number that two phases share if the earlier arrival at a position is as good as the later.
  int era(int phase) const { return std::min(phase, timeless_from_); }
  bool has_lazy_cells(int phase) const { return phase >= lazy_from_; }
  // In the steady phase: the guarded cards, and how many cells the clauses allow to be in use.
  Cards guarded() const { return guarded_; }
  int steady_cells() const { return steady_cells_; }

  // Whether a move of the card satisfies the clauses of the phase in which it ends.
  bool allows(int phase, const Position& before, int card, const Position& after) const {
    if (terms_[phase].empty()) return true;
    std::array<Cards, 2 * kWords> facts;
    describe(after, facts.data());
    describe(before, facts.data() + kWords);
    facts[word_for(Kind::kMoves)] = freecell::only(card);
    bool holds = false;
    for (const Term& term : terms_[phase]) {
      holds |= ((facts[term.word] & term.positive) | (~facts[term.word] & term.negative)) != 0;
      if (term.ends_clause && !std::exchange(holds, false)) return false;
    }
    return true;
  }

 private:
  // The facts of a position are the bits of some words: one for each Kind, and then the others
  // below. In a count, bit k says "at least k".
  static constexpr int word_for(Kind kind) { return static_cast<int>(kind); }
  static constexpr int kAsDealtWord = static_cast<int>(Kind::kOn);
  static constexpr int kOnParent = kKinds;  // Four words, by the bits in which the suits differ.
  static constexpr int kNever = kOnParent + 4;  // It is always zero.
  static constexpr int kWords = kNever + 1;

  // The literals of one clause that are bits of one word.
  struct Term {
    int word;
    bool ends_clause = false;
    Cards positive = 0;
    Cards negative = 0;
  };

  void describe(const Position& position, Cards* facts) const {
    using namespace freecell;
    const auto at_least = [](int number) { return (Cards{2} << number) - 1; };
    const Cards as_dealt = ~position.not_as_dealt();
    const Cards on_floor = position.with(kOnFloor) | (dealt_on_floor_ & as_dealt);
    facts[word_for(Kind::kHome)] = position.home();
    facts[word_for(Kind::kInCell)] = position.in_cells();
    facts[word_for(Kind::kOnFloor)] = on_floor;
    facts[word_for(Kind::kWon)] = position.home() == start_.deck;
    facts[word_for(Kind::kCellsInUse)] = at_least(count(position.in_cells()));
    facts[word_for(Kind::kEmptyColumns)] = at_least(columns_ - count(on_floor));
    facts[word_for(Kind::kMoves)] = facts[kNever] = 0;
    facts[kAsDealtWord] = as_dealt;
    for (int code : {kOnOwnSuit, kOnFirstParent, kOnSecondParent, kOnTwinSuit}) {
      facts[kOnParent + suit_flip(code)] = start_.lying_on_parent(position, code);
    }
  }

  int word_of(const Literal& literal) const {
    if (literal.kind != Kind::kOn) return word_for(literal.kind);
    if (freecell::has(start_.children_of[literal.below], literal.subject)) {
      return kOnParent + ((literal.subject ^ literal.below) & 3);
    }
    // A card lies on one that is not its parent only until it first moves.
    return start_.dealt_under(literal.subject) == literal.below ? kAsDealtWord : kNever;
  }

  void compile(const Clause& clause, std::vector<Term>& terms) const {
    const auto first = std::ssize(terms);
    for (const Literal& literal : clause) {
      if (std::min(literal.subject, literal.below) < 0 ||
          std::max(literal.subject, literal.below) >= freecell::kCardCount) {
        throw std::invalid_argument("not a literal of a game of open columns");
      }
      const int word = word_of(literal) + (literal.is_before ? kWords : 0);
      auto term = std::find_if(terms.begin() + first, terms.end(),
                               [&](const Term& other) { return other.word == word; });
      if (term == terms.end()) term = terms.insert(term, {word});
      (literal.is_positive ? term->positive : term->negative) |= freecell::only(literal.subject);
    }
    if (clause.empty()) terms.push_back({kNever});
    terms.back().ends_clause = true;
  }

  static bool allows_lazy_cells(const Clause& clause) {
    return std::all_of(clause.begin(), clause.end(), [](const Literal& literal) {
      const bool is_of_homes = literal.kind == Kind::kHome || literal.kind == Kind::kWon;
      const bool is_of_cells = literal.kind == Kind::kInCell || literal.kind == Kind::kCellsInUse;
      return !literal.is_before && (is_of_homes || (is_of_cells && !literal.is_positive));
    });
  }

  static Cards guarded_by(const Clause& clause) {
    Cards guarded = 0, excused = 0;
    for (const auto& [kind, subject, below, is_before, is_positive] : clause) {
      if (kind == Kind::kMoves) continue;
      const bool grows = kind == Kind::kHome || kind == Kind::kWon || kind == Kind::kEmptyColumns;
      const bool is_of_a_card = kind <= Kind::kOn;
      if (is_positive != grows) {
        if (!is_of_a_card) return freecell::kAll;
        guarded |= freecell::only(subject);
      } else if (is_of_a_card && !is_before) {
        excused |= freecell::only(subject);
      }
    }
    return guarded & ~excused;
  }

  Layout start_;
  int columns_;
  int last_;
  int loop_start_;
  int steady_cells_;
  int timeless_from_ = kMaxPhases;
  int lazy_from_ = kMaxPhases;
  Cards guarded_ = 0;
  Cards dealt_on_floor_ = 0;
  std::vector<std::vector<Term>> terms_;  // By phase.
};

}  // namespace fewmoves::clauses
