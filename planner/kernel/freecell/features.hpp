// What the beam's network sees of a position: a list of numbered features, none of which names a
// suit. After any change here, fit the weights again with experiments/training/fit_heuristic.py.
#pragma once

#include <algorithm>

#include "freecell/playout.hpp"

namespace fewmoves::freecell {

// A block of features, with one for each choice of some numbers that are less than these sizes.
template <int kStart, int... kSizes>
struct FeatureBlock {
  static constexpr int kEnd = kStart + (kSizes * ...);

  static int of(decltype(kSizes)... numbers) {
    int index = 0;
    ((index = index * kSizes + numbers), ...);
    return kStart + index;
  }
  static int nearest(decltype(kSizes)... numbers) {
    return of(std::clamp(numbers, 0, kSizes - 1)...);
  }
};

// What the exact search knows of a position.
struct Estimate {
  int bound;
  int sure_waste;  // The detours beyond the bound that its dead ends show.
  bool moves_runs;
};

// A card's wait counts the cards of its suit that must go home first, and its urgency is the least
// wait under it. Its access to a parent says how soon that one could take it.
class Features {
  using RoleDepthWait = FeatureBlock<0, 5, 7, 7>;
  using RoleWaitUrgencyAccess = FeatureBlock<RoleDepthWait::kEnd, 3, 7, 4, 3>;
  using RoleDepthAccesses = FeatureBlock<RoleWaitUrgencyAccess::kEnd, 3, 3, 14, 2>;
  using ColumnLengthDoomedWait = FeatureBlock<RoleDepthAccesses::kEnd, 7, 4, 7>;
  using CellsColumnsWaste = FeatureBlock<ColumnLengthDoomedWait::kEnd, 6, 4, 3>;
  using MetricFeedback = FeatureBlock<CellsColumnsWaste::kEnd, 2, 20>;
  using BuildingBound = FeatureBlock<MetricFeedback::kEnd, 2, 16>;
  using StageLeastSpaceGain = FeatureBlock<BuildingBound::kEnd, 2, 9, 8>;
  using StageSpaceLifts = FeatureBlock<StageLeastSpaceGain::kEnd, 2, 11, 4>;

 public:
  static constexpr int kCount = StageSpaceLifts::kEnd;
  static constexpr int kMaxPresent = 3 * kCardCount + kMaxColumns + 7;

  // Calls visit(feature) for each one that is present.
  template <class Visit>
  static void for_each(const Layout& at, Estimate estimate, Visit visit) {
    Features features(at);
    int column = 0;
    for (int top : Each{at.exposed}) features.visit_column(++column, top, visit);
    for (int card : Each{at.doubtful | at.doomed | at.position.in_cells()}) {
      features.visit_mover(card, visit);
    }
    features.visit_playout(visit);
    // Under `runs` the bound can be less than the number of doomed cards.
    const int feedback_size = estimate.bound - count(at.doomed) + 6 * estimate.moves_runs;
    visit(CellsColumnsWaste::nearest(at.free_cells, at.fillable_columns(at.exposed),
                                     estimate.sure_waste));
    visit(MetricFeedback::nearest(estimate.moves_runs, feedback_size));
    visit(BuildingBound::nearest(at.builds_in_suit(), estimate.bound / 2));
  }

 private:
  // Below these come the depths of a parent that is not doomed, and then of one that is.
  enum Access : std::uint8_t { kDepths = 5, kInCell = 2 * kDepths, kDooms, kOwnColumn, kMissing };

  explicit Features(const Layout& at) : at_(at) {
    const Cards home = at.position.home();
    for (int suit = 0; suit < 4; ++suit) heights_[suit] = count(home & suit_cards(suit));
    access_.fill(kMissing);
    for (int card : Each{at.position.in_cells()}) access_[card] = kInCell;
    soon_[0] = next_in_suit(home);
    for (int i = 1; i < 3; ++i) soon_[i] = next_in_suit(soon_[i - 1]);
  }

  // The card's wait, as one of seven buckets.
  int wait(int card) const {
    static constexpr std::uint8_t kBuckets[] = {0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 6};
    return kBuckets[(card >> 2) - heights_[card & 3]];
  }

  template <class Visit>
  void visit_column(int column, int top, Visit& visit) {
    const Cards payers = at_.doomed | at_.doubtful;
    int depth = 0, doomed = 0, bottom = top;
    for (int card = top; card != kFloor; bottom = card, card = at_.under[card], ++depth) {
      const int is_doomed = has(at_.doomed, card);
      const int continues_run = has(at_.children_of[at_.under[card]], card);
      const int role = has(payers, card) * (1 + 2 * is_doomed + continues_run);
      visit(RoleDepthWait::of(role, std::min(depth, 6), wait(card)));
      doomed += is_doomed;
      columns_.depth[card] = static_cast<std::int8_t>(depth);
      columns_.column[card] = static_cast<std::uint8_t>(column);
      access_[card] = static_cast<std::uint8_t>(kDepths * is_doomed + std::min(depth, kDepths - 1));
    }
    columns_.top[column] = static_cast<std::uint8_t>(top);
    visit(ColumnLengthDoomedWait::nearest(depth - 1, doomed, wait(bottom)));
  }

  int access(int card, int code) const {
    const int parent = at_.parent(card, code);
    const int column = columns_.column[parent];
    const int obstacle = std::max(has(at_.blocks[parent], card) * kDooms,
                                  (column == columns_.column[card]) * kOwnColumn);
    return std::max<int>(access_[parent], (column != 0) * obstacle);
  }

  template <class Visit>
  void visit_mover(int card, Visit& visit) const {
    static constexpr std::uint8_t kBuckets[] = {0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1, 2, 2, 2};
    const bool is_in_cell = has(at_.position.gone(), card);
    const int role = has(at_.doomed, card) + 2 * is_in_cell;
    int best = kMissing, second = kMissing;
    at_.for_each_parent([&](Code code) {
      const int next = access(card, code);
      second = std::min(second, std::max(best, next));
      best = std::min(best, next);
    });
    if (at_.builds_in_suit()) second = best;
    const Cards blocks = at_.blocks[is_in_cell ? kCell : card];
    const int urgency = !(blocks & soon_[0]) + !(blocks & soon_[1]) + !(blocks & soon_[2]);
    const int depth = std::min<int>(columns_.depth[card], 2);
    visit(RoleWaitUrgencyAccess::of(role, wait(card), urgency, kBuckets[best]));
    visit(RoleDepthAccesses::of(role, depth, best, second < kInCell));
  }

  template <class Visit>
  void visit_playout(Visit& visit) const {
    constexpr int kMaxShortage = 5;
    Playout playout(at_, columns_);
    for (int stage = 0; stage < 2; ++stage) {
      playout.make_detours(3 + stage);
      const int gain = count(playout.home & ~at_.position.home());
      visit(StageLeastSpaceGain::nearest(stage, playout.least_space + kMaxShortage,
                                         gain / (2 + stage)));
      visit(StageSpaceLifts::nearest(stage, playout.space + kMaxShortage, playout.undoomed_lifts));
    }
  }

  const Layout& at_;
  ColumnMap columns_;
  int heights_[4];
  Cards soon_[3];  // The cards whose wait is at most 0, 1 and 2.
  std::array<std::uint8_t, kPlaceCount> access_;
};

}  // namespace fewmoves::freecell
