// Greedy best-first search over moves of runs.
//
// It takes few of the children that it lists. So a child is only its parent, a move and a guess at
// its score, and is built when it is taken.
#pragma once

#include "freecell/layout.hpp"
#include "quick/plan.hpp"
#include "quick/weights.hpp"
#include "search/dispatch.hpp"
#include "search/index.hpp"

namespace fewmoves::quick {

using namespace freecell;

class Greedy : public QuickSearch {
 public:
  Greedy(const Deal& deal, const Weights& weights, std::size_t memory_bytes)
      : QuickSearch(memory_bytes),
        layout_(deal),
        weights_(weights),
        rules_(deal.rules),
        width_(static_cast<int>(deal.columns.size())) {
    start_.home = layout_.start.home();
    start_.cells = layout_.start.in_cells();
    bases_[kFloor].column = kEmpty;
    for (int index = 0; index < width_; ++index) {
      int under = kFloor;
      for (int card : deal.columns[index]) {
        bases_[card] = base_on(bases_[under], under, card);
        dealt_to_[under = card] = static_cast<std::uint8_t>(index);
      }
      start_.set(index, bases_[under].column);
    }
  }

  std::uint64_t expansions() const override { return expansions_; }

  std::vector<Move> moves(Cells cells, bool moves_runs) override {
    if (!has_plan()) throw std::logic_error("the search has found no plan");
    std::vector<Step> steps;
    for (auto child = winner_; child; child = origin_of(children_[child].parent).child) {
      steps.push_back(children_[child].step);
    }
    PlanWriter writer(cells, rules_.runs_need_room, moves_runs);
    Table table = start_;
    const auto write = [&](Step step, Cards cards) {
      PileSet spare_columns = 0;
      for (int index = 0; cards != only(step.card) && index < width_; ++index) {
        spare_columns |= PileSet{table.columns[index] == kEmpty} << index;
      }
      writer.add(step.card, {step.source, step.target, count(cards)}, spare_columns);
    };
    return dispatch(has_avx2(), [&] {
      play_safe_cards(table, write);
      for (; !steps.empty(); steps.pop_back()) {
        play(table, steps.back(), write);
        play_safe_cards(table, write);
      }
      // With a move cut, autoplay might take a card that the move would have covered.
      if (!has_autoplay()) writer.cut_needless_moves();
      return writer.take();
    });
  }

 private:
  // A column in one word: the set of cards in the run at its end, and above those bits the card
  // that the run lies on, or kFloor. That card and all under it are still as they were dealt.
  using Column = std::uint64_t;
  static constexpr int kUnderShift = 56;
  static constexpr Column kEmpty = Column{kFloor} << kUnderShift;
  static Cards run_of(Column column) { return column & kAll; }
  static int under(Column column) { return static_cast<int>(column >> kUnderShift); }
  static Cards last_card(Column column) { return column & -column & kAll; }

  // A card as it was dealt, with those under it.
  struct Base {
    Column column = 0;  // With this card last.
    Cards cards = 0;
    Cards higher = 0;          // The cards of a higher rank than one of these,
    Cards higher_in_suit = 0;  // and than one of their own suit.
    Cards heads = 0;           // The first card of each run.
    int score = 0;             // Of the column, and of a run's lying on it.
  };

  // The position that is being worked on.
  struct Table {
    Cards home = 0, cells = 0;
    Column columns[kMaxColumns] = {};
    Cards last_cards = 0;
    std::uint8_t column_of[65] = {};  // For each of `last_cards`.

    void set(int index, Column column) {
      last_cards = (last_cards & ~last_card(columns[index])) | last_card(column);
      columns[index] = column;
      column_of[lowest(column)] = static_cast<std::uint8_t>(index);
    }
  };

  // Moves a card with those on it. kFirstCell stands for any cell.
  struct Step {
    std::uint8_t card, source, target;
  };

  struct Child {
    std::uint32_t parent;
    std::uint32_t next;  // In its bucket; 0 for none.
    Step step;
  };

  // How a stored position was reached. Child 0 is the start.
  struct Origin {
    std::uint32_t child, moves;
  };

  // A stored position is these words, and then its columns.
  enum Word { kOriginWord, kHomeWord, kCellsWord, kColumnWords };
  static constexpr int kBuckets = 2048, kScorePerBucket = 8, kLowestScore = -2048;
  // More than a position can have: a card has at most four parents and three other targets.
  static constexpr std::size_t kMaxChildren = 8 * kCardCount;

  Base base_on(const Base& below, int card_below, int card) const {
    const bool continues_run = card_below != kFloor && has(layout_.children_of[card_below], card);
    const Column column =
        (continues_run ? below.column : Column(card_below) << kUnderShift) | only(card);
    return {column,
            below.cards | only(card),
            below.higher | (kAll & kAll << (card / 4 * 4 + 4)),
            below.higher_in_suit | (kAll & kClubs << card << 4),
            below.heads | (continues_run ? 0 : only(card)),
            score_of(column) + weights_[kOffParent]};
  }

  // The part of the score that depends on this column alone.
  int score_of(Column column) const {
    const Base& base = bases_[under(column)];
    const Cards run = run_of(column);
    const int on_floor = weights_[kFloorRank] * (rules_.ranks - 1 - highest(run | 1) / 4);
    return base.score + weights_[kOverLower] * count(run & base.higher) +
           weights_[kOverOwnSuit] * count(run & base.higher_in_suit) +
           (all_hold(under(column) == kFloor, run != 0) ? on_floor : 0);
  }

  int score_of_space(int free_cells, int empty_columns) const {
    const int columns = layout_.floor_takes() ? empty_columns : 0, space = free_cells + columns;
    return weights_[kEmptyColumn] * columns + (space < 3) * weights_[kNoSpace + std::min(space, 2)];
  }

  Column without(Column column, Cards cards) const {
    return run_of(column) == cards ? bases_[under(column)].column : column ^ cards;
  }

  // Calls note(step, cards) first.
  void play(Table& table, Step step, auto note) const {
    Cards cards = only(step.card);
    if (step.source == kFirstCell) {
      note(step, cards);
      table.cells ^= cards;
    } else {
      cards = table.columns[step.source] & (2 * cards - 1);
      note(step, cards);
      table.set(step.source, without(table.columns[step.source], cards));
    }
    if (step.target < kFirstCell) return table.set(step.target, table.columns[step.target] | cards);
    (step.target == kFirstCell ? table.cells : table.home) |= cards;
  }

  static Step step_of(int card, int source, int target) {
    return {std::uint8_t(card), std::uint8_t(source), std::uint8_t(target)};
  }

  void play_safe_cards(Table& table, auto note) const {
    while (const Cards safe = (table.last_cards | table.cells) & layout_.safe_cards(table.home)) {
      const int card = lowest(safe);
      const int source = has(table.cells, card) ? kFirstCell : table.column_of[card];
      play(table, step_of(card, source, kFirstFoundation + card % 4), note);
    }
  }

  void work(std::uint64_t max_states) override {
    const std::uint64_t end = expansions_ + std::clamp<std::uint64_t>(max_states, 1, 4096);
    dispatch(has_avx2(), [&] {
      if (!expansions_) {
        seen_.emplace(budget_);
        positions_.reserve(256 * (kColumnWords + width_));
        children_.resize(4 * kMaxChildren);
        table_ = start_;
        visit({0, 0}, 0);
      }
      while (outcome_ == Outcome::kRunning && expansions_ < end) take_best_child();
    });
  }

  Origin origin_of(std::uint32_t position) const {
    return std::bit_cast<Origin>(positions_[position + kOriginWord]);
  }

  void take_best_child() {
    while (best_bucket_ < kBuckets && !buckets_[best_bucket_]) ++best_bucket_;
    if (best_bucket_ == kBuckets) {
      outcome_ = Outcome::kExhausted;
      return;
    }
    const std::uint32_t number = buckets_[best_bucket_];
    const Child child = children_[number];
    buckets_[best_bucket_] = child.next;
    if (child.parent != on_table_) load(child.parent);
    on_table_ = kNoPosition;
    Cards moved = 0;
    play(table_, child.step, [&](Step, Cards cards) { moved = cards; });
    const int moves = child.step.target < kFirstFoundation ? single_moves(count(moved)) : 0;
    visit({number, origin_of(child.parent).moves + moves}, only(child.step.card));
  }

  void load(std::uint32_t position) {
    const std::uint64_t* words = &positions_[position];
    table_.home = words[kHomeWord];
    table_.cells = words[kCellsWord];
    Cards last_cards = 0;
    for (int index = 0; index < width_; ++index) {
      const Column column = table_.columns[index] = words[kColumnWords + index];
      last_cards |= last_card(column);
      table_.column_of[lowest(column)] = static_cast<std::uint8_t>(index);
    }
    table_.last_cards = last_cards;
  }

  bool has_autoplay() const { return layout_.autoplay != Autoplay::kNone; }
  int single_moves(int cards) const { return rules_.runs_need_room ? 2 * cards - 1 : 1; }

  static std::uint64_t scramble(std::uint64_t word) {
    word *= 0x9E3779B97F4A7C15;
    return (word ^ word >> 32) * 0xD6E8FEB86659FD93;
  }

  // Counts this position among those that share a trait, and returns how many came before it.
  int repeats(Cards first, Cards second) {
    const std::uint64_t hash = first * 0x9E3779B97F4A7C15 + second * 0xD6E8FEB86659FD93;
    return repeats_[hash >> (64 - kRepeatBits)]++;
  }
  static int doublings(unsigned number) { return static_cast<int>(std::bit_width(number)); }

  // Stores the position on the table and lists its children, unless it is won or is not new.
  void visit(Origin origin, Cards just_moved) {
    play_safe_cards(table_, [&](Step, Cards) { just_moved = 0; });
    if (table_.home == layout_.deck) {
      winner_ = origin.child;
      outcome_ = Outcome::kFound;
      return;
    }
    // A sum, so that the order of the columns makes no difference.
    std::uint64_t sum = scramble(~table_.cells);
    for (int index = 0; index < width_; ++index) sum += scramble(table_.columns[index]);
    const auto hash = static_cast<std::uint32_t>(sum >> 32);
    seen_->reserve(1);
    Index::Slot& slot = seen_->find(hash, [](std::uint32_t) { return true; });
    if (slot.number) return;
    seen_->fill(slot, hash, 1);

    on_table_ = static_cast<std::uint32_t>(positions_.size());
    positions_.push_back(std::bit_cast<std::uint64_t>(origin));
    positions_.push_back(table_.home);
    positions_.push_back(table_.cells);
    for (int index = 0; index < width_; ++index) positions_.push_back(table_.columns[index]);
    if (child_count_ + kMaxChildren > children_.size()) children_.resize(2 * children_.size());
    ++expansions_;
    // To move the same card again would only reach a sibling.
    list_children(weights_[kMoveMade] * static_cast<int>(origin.moves), ~just_moved);
  }

  void list_children(int score, Cards may_move) {
    const Table& table = table_;
    const Weights& weights = weights_;
    const Cards in_play = layout_.deck & ~table.home;
    const Cards due = next_in_suit(table.home) & in_play, next_due = due << 4 & in_play;
    const auto cards_in = [&](Column column) {
      return run_of(column) | bases_[under(column)].cards;
    };
    // What each card adds to the score by lying at the end of the column.
    const auto burden_on = [&](Column column) {
      const Cards cards = cards_in(column);
      return weights[kOverDue] * count(cards & due) +
             weights[kOverNextDue] * count(cards & next_due);
    };

    int column_scores[kMaxColumns], empty_columns = 0, floor = 0;
    Cards heads = table.cells, parked = table.cells, off_parents = 0, as_dealt = 0;
    for (int index = 0; index < width_; ++index) {
      const Column column = table.columns[index];
      score += column_scores[index] = score_of(column);
      const Cards head = std::bit_floor(run_of(column));
      heads |= head;
      parked |= under(column) == kFloor ? head : 0;
      off_parents |= head | bases_[under(column)].heads;
      as_dealt |= bases_[under(column)].cards;
      empty_columns += column == kEmpty;
      floor = column == kEmpty ? index : floor;
    }
    for (int card : Each{(due | next_due) & as_dealt}) {
      const int over = count(cards_in(table.columns[dealt_to_[card]]) & ~bases_[card].cards);
      score += over * weights[has(due, card) ? kOverDue : kOverNextDue];
    }
    const int same_progress = repeats(~as_dealt, 0);
    score += weights[kInPlay] * count(in_play) + weights[kInCell] * count(table.cells) +
             weights[kUnevenHome] * (highest(due) / 4 - lowest(due) / 4) +
             weights[kSameBreaks] * doublings(repeats(off_parents, ~table.home)) +
             weights[kSameProgress] * doublings(same_progress) +
             weights[kStalled] * same_progress / 8 +
             weights[kSameHome] * doublings(repeats(0, table.home) / 16);

    const int free_cells = rules_.cells - count(table.cells);
    const Cards fits_parent = layout_.children(table.last_cards);
    const Cards fits_floor = empty_columns ? layout_.floor_takes() : 0;
    const Cards wanted = layout_.parents(heads);
    const int most_to_parent = layout_.longest_run(free_cells, empty_columns);
    const int most_to_floor = layout_.longest_run(free_cells, std::max(empty_columns - 1, 0));

    // Lists the moves of a card. `lifted` is the score once it and the cards on it are lifted.
    const auto list_moves = [&](int card, Cards cards, int source, int lifted, int cells,
                                int floors) {
      const auto add = [&](int target, int total, Cards newly_parked = 0) {
        const Cards home = table.home | (target >= kFirstFoundation ? only(card) : 0);
        const int times = repeats((off_parents & ~only(card)) | newly_parked,
                                  (parked & ~only(card)) | newly_parked | home);
        push(step_of(card, source, target),
             total + weights[kAlike] * times + weights[kAlikeDoubled] * doublings(times));
      };
      const int size = count(cards), same_space = score_of_space(cells, floors);
      if (all_hold(size == 1, has(due, card))) {
        add(kFirstFoundation + card % 4, lifted + same_space + weights[kToHome] - weights[kInPlay]);
      }
      lifted += weights[kMoveMade] * single_moves(size);
      const Cards parents = size <= most_to_parent ? layout_.parents(only(card)) : 0;
      for (int parent : Each{parents & table.last_cards}) {
        const int target = table.column_of[parent];
        const Column column = table.columns[target];
        add(target, lifted + same_space + score_of(column | cards) - column_scores[target] +
                        size * burden_on(column) +
                        weights[kCoversParent] * has(layout_.parents(heads & ~cards), parent));
      }
      if (all_hold(has(fits_floor, card), size <= most_to_floor, floors == empty_columns)) {
        add(floor,
            lifted + score_of_space(cells, floors - 1) + score_of(kEmpty | cards) +
                weights[kToFloor],
            only(card));
      }
      if (all_hold(size == 1, free_cells > 0, source != kFirstCell)) {
        add(kFirstCell,
            lifted + score_of_space(cells - 1, floors) + weights[kInCell] + weights[kToCell] +
                weights[kHidesParent] * has(wanted, card),
            only(card));
      }
    };

    const Cards has_target = may_move & (fits_parent | fits_floor);
    for (int card : Each{table.cells & (has_target | due)}) {
      const int lifted = score - weights[kInCell] + weights[kBringsParent] * has(wanted, card);
      list_moves(card, only(card), kFirstCell, lifted, free_cells + 1, empty_columns);
    }
    const Cards movers = has_target | (table.last_cards & (free_cells ? may_move : due));
    // Autoplay would take such a card out of a run that moves card by card.
    const Cards taken_on_the_way = has_autoplay() ? due : 0;
    for (int source = 0; source < width_; ++source) {
      const Column column = table.columns[source];
      for (int card : Each{run_of(column) & movers}) {
        const Cards cards = column & (2 * only(card) - 1);
        const int size = count(cards);
        if (size > most_to_parent || (cards & taken_on_the_way)) break;
        const Column rest = without(column, cards);
        const Cards uncovered = last_card(rest);
        const int lifted =
            score + score_of(rest) - column_scores[source] - size * burden_on(rest) +
            weights[kLeavesParent] * (cards != run_of(column)) +
            weights[kUncoversDue] * ((uncovered & due) != 0) +
            weights[kUncoversMover] * ((std::bit_floor(run_of(rest)) & fits_parent) != 0) +
            weights[kUncoversParent] * ((uncovered & wanted) != 0) +
            weights[kNearsDue] * ((last_card(without(rest, uncovered)) & due) != 0) +
            weights[kNearsFloor] * (cards_in(rest) == uncovered);
        list_moves(card, cards, source, lifted, free_cells, empty_columns + (rest == kEmpty));
      }
    }
  }

  void push(Step step, int score) {
    const int bucket = std::clamp((score - kLowestScore) / kScorePerBucket, 0, kBuckets - 1);
    children_[child_count_] = {on_table_, buckets_[bucket], step};
    buckets_[bucket] = child_count_++;
    best_bucket_ = std::min(best_bucket_, bucket);
  }

  static constexpr std::uint32_t kNoPosition = ~std::uint32_t{0};
  static constexpr int kRepeatBits = 13;

  const Layout layout_;  // Only for the rules.
  const Weights weights_;
  const Rules rules_;
  const int width_;
  Base bases_[kFloor + 1];
  std::uint8_t dealt_to_[kCardCount] = {};
  Table start_, table_;
  // A position is known by the index of its first word.
  ChargedVector<std::uint64_t> positions_{budget_};
  std::uint32_t on_table_ = kNoPosition;
  std::optional<Index> seen_;
  std::uint16_t repeats_[1 << kRepeatBits] = {};
  ChargedVector<Child> children_{budget_};
  std::uint32_t child_count_ = 1, winner_ = 0;
  // For each score, the child that was listed last.
  std::uint32_t buckets_[kBuckets] = {};
  int best_bucket_ = kBuckets;
  std::uint64_t expansions_ = 0;
};

}  // namespace fewmoves::quick
