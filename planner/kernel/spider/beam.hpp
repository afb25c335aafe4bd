// Spider's heuristic search. It finds plans and proves nothing. Threads share its work, and do not
// change its result.
//
// Positions from before and after a deal cannot be ranked together, so the search goes in stages.
// Each is a beam over moves of runs. The positions that look best once the next row is dealt on
// them start the next stage. A position's score counts the moves that led to it, since those
// differ within a layer.
//
// A layer takes three steps. Each child gets a hash and a rough score without being built. The best
// new ones are built, and get a full score. The best of those are the next layer, after a penalty
// for resembling better ones.
#pragma once

#include <optional>

#include "search/dispatch.hpp"
#include "search/index.hpp"
#include "search/ranking.hpp"
#include "search/thread_pool.hpp"
#include "spider/steps.hpp"

namespace fewmoves::spider {

class StagedBeam : public Search {
 public:
  struct State {
    Position position;
    std::uint32_t link;  // Its last move, in the trail.
    int cost;
    int score;
  };

  // The state of the last stage that came nearest to a win.
  struct Closest {
    int distance = 1 << 30;  // 0 for a win, and else 1 more than its unlinked cards.
    std::uint32_t link = 0;
    int cost = 0;
  };

  StagedBeam(const Deal& deal, std::size_t width, int threads, std::size_t memory_bytes,
             const Network& network = kFittedNetwork)
      : Search(memory_bytes),
        deal_(deal),
        network_(network),
        width_(width),
        move_score_(kMoveScore * deal.style.haste / 100),
        pool_(width < kMinParallelWidth ? 1 : ThreadPool::affordable(threads, memory_bytes)),
        workers_(pool_.size()) {
    for (int rows = 0; rows <= Position(deal).rows_left(); ++rows)
      outlooks_.emplace_back(deal, rows);
  }

  int lower_bound() const override { return 0; }
  std::uint64_t expansions() const override { return expansions_; }

  // If the beam has ended without a win, this is the line that looked best.
  Plan plan() override {
    Plan plan;
    Position position(deal_);
    const auto add = [&](const Move& move) { plan.push_back(move.encoded()); };
    remove_finished_runs(deal_, position, add);
    const std::uint32_t last = closest_.link ? closest_.link : stage_link_;
    for (std::uint32_t link : path_to(last)) play(deal_, position, trail_[link].move, add);
    return plan;
  }

  // For the training, which looks at each layer, and searches on from some of its states.

  const std::vector<State>& layer() const { return layer_; }

  const Closest& closest() const { return closest_; }

  // Returns false once the search has ended.
  bool go_to_next_layer() {
    do {
      work(~std::uint64_t{0});
    } while (expanded_);
    return outcome_ == Outcome::kRunning;
  }

  // Forgets all that was found. No plan can be had afterwards.
  void restart_from(const Position& position) {
    outcome_ = Outcome::kRunning;
    cost_limit_ = kNoCostLimit;
    closest_ = {};
    dealt_.clear();
    trail_.resize(1);
    layer_ = {{position, 0, 0, 0}};
    start_stage();
  }

  // A child that `seed` picks, or the state itself if it has none.
  State some_child(const State& state, std::uint64_t seed) const {
    std::vector<Candidate> candidates;
    propose(state, 0, candidates);
    if (candidates.empty()) return state;
    Finalist child;
    build(child, state, candidates[seed % candidates.size()].move);
    return child.state;
  }

  Layout layout_of(const Position& position) const {
    return {position, outlooks_[position.rows_left()]};
  }

 private:
  struct Link {
    std::uint32_t previous;
    Move move;
  };
  // A child that has not been built, with a rough score.
  struct Candidate {
    std::uint64_t hash;
    int score;
    std::uint32_t parent;
    Move move;
  };
  // A child with its full score. Its link is still its parent's, as most are never kept.
  struct Finalist {
    State state;
    Move move;
    std::uint32_t similarity;
    int unlinked;  // The cards that must still move.
    int rough;
  };
  // A finalist's score and index. These are sorted, since the finalists are large.
  struct Rank {
    int score;
    std::uint32_t finalist;
  };
  struct alignas(64) Worker {
    std::vector<Candidate> candidates;
    std::vector<Finalist> dealt;
  };

  // So many children are built for every two that a layer can hold.
  static constexpr std::size_t kEvaluatedPerTwoPlaces = 5;
  // A stage ends after so many idle layers in a row. In the last stage a layer is idle if it comes
  // no nearer to a win, and in the others if it adds few states to the next stage.
  static constexpr std::size_t kPatience = 2;
  static constexpr std::size_t kLastPatience = 16;
  // A narrower beam runs on one thread, as more would cost more than they save.
  static constexpr std::size_t kMinParallelWidth = 512;
  static constexpr std::size_t kStatesPerThread = 256;
  static constexpr int kWorstScore = 1 << 30;
  static constexpr Move kDeal{kStock, 0, 0};

  void work(std::uint64_t max_states) override {
    if (trail_.empty()) return start();
    const std::size_t most = kStatesPerThread * pool_.size();
    if (expanded_ < layer_.size()) {
      expand(std::min<std::uint64_t>({most, max_states, layer_.size() - expanded_}));
      if (expanded_ == layer_.size()) choose_finalists();
    } else if (finalists_.size() < chosen_.size()) {
      evaluate(std::min(4 * most, chosen_.size() - finalists_.size()));
    } else {
      open_next_layer();
    }
  }

  void start() {
    budget_.charge((pool_.size() - 1) * ThreadPool::kBytesPerThread);
    // Pays in advance for the vectors that grow with the width.
    budget_.charge(width_ * (12 * sizeof(Finalist) + 64 * sizeof(Candidate)));
    Position root(deal_);
    remove_finished_runs(deal_, root, [](const Move&) {});
    trail_.emplace_back();
    layer_ = {{root, 0, 0, 0}};
    start_stage();
    if (root.is_won() && cost_limit_ >= 0) outcome_ = Outcome::kFound;
  }

  void start_stage() {
    seen_.emplace(budget_);
    seen_->reserve(8 * width_);
    std::erase_if(layer_, [&](const State& state) {
      return !is_new(Hashes(state.position).whole(), state.cost);
    });
    stage_link_ = layer_[0].link;
    idle_layers_ = 0;
    dealt_cutoff_ = kWorstScore;
  }

  // Calls visit(worker, i) for each i from `first` to before `end`.
  void parallel_for(std::size_t first, std::size_t end, auto visit) {
    pool_.split(first, end, [&](int thread, std::size_t from, std::size_t to) {
      dispatch(has_avx2(), [&] {
        for (std::size_t i = from; i < to; ++i) visit(workers_[thread], i);
      });
    });
  }

  // The steps of a layer, in order.

  void expand(std::size_t count) {
    parallel_for(expanded_, expanded_ + count, [&](Worker& worker, std::size_t i) {
      propose(layer_[i], static_cast<std::uint32_t>(i), worker.candidates);
      if (layer_[i].position.rows_left()) try_dealing(layer_[i], worker.dealt);
    });
    expanded_ += count;
    expansions_ += count;
    for (Worker& worker : workers_) {
      candidates_.insert(candidates_.end(), worker.candidates.begin(), worker.candidates.end());
      dealt_.insert(dealt_.end(), worker.dealt.begin(), worker.dealt.end());
      dealt_in_layer_ += worker.dealt.size();
      worker.candidates.clear();
      worker.dealt.clear();
    }
    if (candidates_.size() >= 2 * held_candidates()) trim_candidates();
  }

  // How many candidates are kept: far more than are built, since many prove to be duplicates.
  std::size_t held_candidates() const { return std::max<std::size_t>(16 * width_, 4096); }

  void trim_candidates() {
    candidate_ranking_.sort_by_score(candidates_);
    candidates_.resize(std::min(candidates_.size(), held_candidates()));
  }

  void choose_finalists() {
    trim_candidates();
    const std::size_t wanted = kEvaluatedPerTwoPlaces * width_ / 2;
    seen_->reserve(wanted);
    for (std::size_t i = 0; i < candidates_.size() && chosen_.size() < wanted; ++i) {
      if (i + 8 < candidates_.size()) seen_->prefetch(std::uint32_t(candidates_[i + 8].hash));
      const Candidate& candidate = candidates_[i];
      if (is_new(candidate.hash, layer_[candidate.parent].cost + 1)) chosen_.push_back(candidate);
    }
    candidates_.clear();
  }

  void evaluate(std::size_t count) {
    const std::size_t first = finalists_.size();
    finalists_.resize(first + count);
    parallel_for(first, first + count, [&](Worker&, std::size_t i) {
      if (i + 4 < chosen_.size()) {
        start_loading(&layer_[chosen_[i + 4].parent]);
        start_loading(&layer_[chosen_[i + 4].parent].score);
      }
      build(finalists_[i], layer_[chosen_[i].parent], chosen_[i].move);
    });
  }

  void open_next_layer() {
    const bool is_last_stage = !layer_[0].position.rows_left();
    if (dealt_in_layer_ > (dealt_.size() < width_ ? 0 : width_ / 4)) idle_layers_ = 0;
    dealt_in_layer_ = expanded_ = 0;
    chosen_.clear();
    if (is_last_stage) promote_tidiest();
    take_layer_from(finalists_);
    const std::size_t patience = is_last_stage ? std::min(kLastPatience, 3 + width_) : kPatience;
    if (!layer_.empty() && idle_layers_++ < patience) {
      if (dealt_.size() >= (dealt_cutoff_ == kWorstScore ? width_ : width_ * 5 / 4)) trim_dealt();
      return;
    }
    take_layer_from(dealt_);
    if (layer_.empty()) {
      outcome_ = has_won() && closest_.cost <= cost_limit_ ? Outcome::kFound : Outcome::kExhausted;
    } else {
      start_stage();
    }
  }

  // Children.

  void propose(const State& state, std::uint32_t parent, std::vector<Candidate>& candidates) const {
    const Position& position = state.position;
    const Hashes hashes(position);
    int first_empty = 0;
    while (first_empty < kMaxColumns && position.height(first_empty)) ++first_empty;
    position.for_each_move(deal_, [&](const Move& move) {
      if (!move.cost()) return;
      // With no stock left, the columns are all alike.
      if (!position.height(move.target) && !position.rows_left()) {
        if (move.target != first_empty || move.cards == position.height(move.source)) return;
      }
      const int score = state.score + rough_change(position, move, deal_.rules.ranks - 1);
      candidates.push_back({hashes.after(move), score, parent, move});
    });
  }

  // Offers the state, with the next row dealt, to the next stage.
  void try_dealing(const State& state, std::vector<Finalist>& dealt) const {
    Finalist child;
    build(child, state, kDeal);
    if (child.state.score < dealt_cutoff_) dealt.push_back(child);
  }

  // Plays the move and scores the result. The score is the worst if the child is of no use.
  void build(Finalist& child, const State& parent, const Move& move) const {
    State& state = child.state = parent;
    child.move = move;
    state.score = kWorstScore;
    if (!play(deal_, state.position, move, [&](const Move& made) { state.cost += made.cost(); }))
      return;
    const Layout at = layout_of(state.position);
    // Each run must be moved, unless a king starts it.
    child.unlinked = 0;
    for (int i = 0; i < at.run_count(); ++i) {
      child.unlinked += at.runs[i].first / 4 != at.outlook.king;
    }
    if (state.cost + child.unlinked > max_cost()) return;
    child.rough = move_score_ * state.cost + rough_score(at);
    state.score = child.rough + network_.correction(at) * deal_.style.trust / 100;
    child.similarity = similarity_hash(at, deal_.style.likeness);
  }

  // Choosing among them.

  // Ranks the finalist with the best rough score first. The network is least reliable on a table
  // that is nearly bare, and alone it might put off the win for ever.
  void promote_tidiest() {
    Finalist* tidiest = nullptr;
    int best = kWorstScore;
    for (Finalist& finalist : finalists_) {
      if (finalist.state.score == kWorstScore) continue;
      best = std::min(best, finalist.state.score);
      if (!tidiest || finalist.rough < tidiest->rough) tidiest = &finalist;
    }
    if (tidiest) tidiest->state.score = best - 1;
  }

  // Makes the best of the finalists the layer, and drops the others.
  void take_layer_from(std::vector<Finalist>& finalists) {
    rank(finalists);
    layer_.clear();
    for (const Rank& rank : ranks_) {
      const Finalist& finalist = finalists[rank.finalist];
      if (trail_.size() == trail_.capacity()) budget_.charge(2 * trail_.size() * sizeof(Link));
      trail_.push_back({finalist.state.link, finalist.move});
      State& state = layer_.emplace_back(finalist.state);
      state.link = static_cast<std::uint32_t>(trail_.size() - 1);
      if (!state.position.rows_left()) note_progress(state, finalist.unlinked);
    }
    finalists.clear();
  }

  // Leaves the best `width_` of the finalists in `ranks_`.
  void rank(const std::vector<Finalist>& finalists) {
    ranks_.clear();
    for (std::uint32_t i = 0; i < finalists.size(); ++i) {
      if (finalists[i].state.score != kWorstScore) ranks_.push_back({finalists[i].state.score, i});
    }
    ranking_.sort_for_variety(ranks_, deal_.style.crowding, [&](const Rank& rank) {
      return finalists[rank.finalist].similarity;
    });
    ranks_.resize(std::min(width_, ranks_.size()));
  }

  // Keeps the best `width_` of the next stage's first states. Later ones must beat the worst kept.
  void trim_dealt() {
    rank(dealt_);
    dealt_cutoff_ = ranks_.back().score;
    for (const Rank& rank : ranks_) finalists_.push_back(dealt_[rank.finalist]);
    dealt_.swap(finalists_);
    finalists_.clear();
  }

  // Records the state if it is the nearest to a win so far, or a shorter win. The stage goes on
  // after a win, since the states of a layer differ in cost, and a later one may be shorter.
  void note_progress(const State& state, int unlinked) {
    const bool is_shorter_win = state.position.is_won() && state.cost <= max_cost();
    const int distance = state.position.is_won() ? 0 : unlinked + 1;
    if (distance < closest_.distance || is_shorter_win) {
      closest_ = {distance, state.link, state.cost};
      idle_layers_ = 0;
    }
  }

  bool has_won() const { return closest_.distance == 0; }
  int max_cost() const {
    return has_won() ? std::min(cost_limit_, closest_.cost - 1) : cost_limit_;
  }

  std::vector<std::uint32_t> path_to(std::uint32_t link) const {
    std::vector<std::uint32_t> path;
    for (; link; link = trail_[link].previous) path.push_back(link);
    std::reverse(path.begin(), path.end());
    return path;
  }

  // Marks a position as seen, and returns whether it was new, or is now reached in fewer moves. A
  // hash is enough here: a collision can lose a plan, but never make a false one.
  bool is_new(std::uint64_t hash, int cost) {
    const auto low = static_cast<std::uint32_t>(hash);
    const auto check = static_cast<std::uint32_t>(hash >> 48) | 1;
    // The slot holds 16 more bits of the hash, never all zero, and then the cost.
    const std::uint32_t entry = check << 16 | cost;
    auto& slot = seen_->find(low, [&](std::uint32_t other) { return other >> 16 == check; });
    if (slot.number && slot.number <= entry) return false;
    seen_->fill(slot, low, entry);
    return true;
  }

  Deal deal_;
  const Network& network_;
  std::size_t width_;
  int move_score_;
  ThreadPool pool_;
  std::vector<Worker> workers_;
  std::vector<Outlook> outlooks_;  // By the rows left.
  std::vector<Link> trail_;        // From number 1.
  std::uint64_t expansions_ = 0;
  Closest closest_;

  // Of the stage.
  std::uint32_t stage_link_ = 0;  // The link of the best state that it started with.
  std::optional<Index> seen_;
  std::vector<Finalist> dealt_;  // The states from which the next stage may start.
  int dealt_cutoff_ = kWorstScore;
  std::size_t idle_layers_ = 0;

  // Of the layer.
  std::vector<State> layer_;
  std::size_t expanded_ = 0;
  std::size_t dealt_in_layer_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<Candidate> chosen_;
  std::vector<Finalist> finalists_;
  std::vector<Rank> ranks_;
  Ranking<Candidate> candidate_ranking_;
  Ranking<Rank> ranking_;
};

}  // namespace fewmoves::spider
