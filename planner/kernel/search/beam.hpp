// Beam search: one layer for each cost, of which only the states with the best scores go on.
// It finds plans and proves nothing. Threads share its work, and do not change its result.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "search/index.hpp"
#include "search/ranking.hpp"
#include "search/search.hpp"
#include "search/thread_pool.hpp"

namespace fewmoves {

template <class Model>
class Beam : public Search {
 public:
  using Key = typename Model::Key;

  Beam(const typename Model::Deal& deal, std::size_t width, int threads, std::size_t memory_bytes)
      : Search(memory_bytes),
        deal_(deal),
        width_(width),
        threads_(width < kMinParallelWidth ? 1 : ThreadPool::affordable(threads, memory_bytes)),
        pool_(threads_) {}

  int lower_bound() const override { return 0; }
  std::uint64_t expansions() const override { return next_ - 1; }

  Plan plan() override {
    std::vector<Key> path;
    for (std::size_t number = next_; number; number = kept_[number].parent) {
      path.push_back(kept_[number].key);
    }
    std::reverse(path.begin(), path.end());
    return workers_[0].model.moves(path);
  }

  // Returns states to train the heuristic on, after kFound. Each full layer gives its state on the
  // winning path, and then `negatives` others, spread evenly through the layer.
  std::vector<Key> training_states(std::size_t negatives) const {
    std::vector<Key> states;
    for (std::size_t number = next_; number; number = kept_[number].parent) {
      const auto end = std::upper_bound(layer_starts_.begin(), layer_starts_.end(), number);
      const std::size_t start = end[-1];
      if (end == layer_starts_.end() || *end - start < width_ || number - start >= width_) continue;
      states.push_back(kept_[number].key);
      for (std::size_t i = 0; i < negatives; ++i) {
        states.push_back(kept_[start + sample_place(i, negatives, width_, number)].key);
      }
    }
    return states;
  }

 private:
  struct Candidate {
    Key key;
    std::uint32_t parent;
    int score;
    int bound;
    PathSummary summary = 0;
  };
  struct Layer {
    std::vector<Candidate> candidates;
    int cutoff = 1 << 30;  // Enough candidates are known to be better than this.
  };

  struct alignas(64) Worker {
    Model model;
    std::vector<Child<Key>> children = {};
  };

  // A narrower beam runs on one thread, as more would cost more than they save.
  static constexpr std::size_t kMinParallelWidth = 512;
  // For each place in a layer: how many candidates are held, since many prove to be duplicates,
  // and how many get a full evaluation.
  static constexpr std::size_t kHeld = 2 * Model::kEvaluatedPerPlace;
  static constexpr std::size_t kEvaluated = Model::kEvaluatedPerPlace;

  void work(std::uint64_t max_states) override {
    if (!seen_) start();
    if (next_ == kept_.size()) return open_next_layer();
    expand(next_ + std::min<std::uint64_t>({max_states, kept_.size() - next_, 256u * threads_}));
  }

  // Calls visit(worker, i) for each i from `first` to before `end`. Workers take parts in order.
  template <class Visit>
  void parallel_for(std::size_t first, std::size_t end, Visit visit) {
    pool_.split(first, end, [&](int thread, std::size_t from, std::size_t to) {
      for (std::size_t i = from; i < to; ++i) visit(workers_[thread], i);
    });
  }

  void start() {
    budget_.charge((threads_ - 1) * ThreadPool::kBytesPerThread);
    // Charges for the candidates: a few layers fill at once, each to twice what it keeps.
    budget_.charge(width_ * kHeld * 10 * sizeof(Candidate));
    workers_ = std::vector(threads_, Worker{Model(deal_, budget_, threads_)});
    seen_.emplace(budget_);
    kept_.emplace_back();
    const auto root = workers_[0].model.root();
    if (root.bound <= cost_limit_) {
      keep({root.key, 0, workers_[0].model.evaluate(root.key, kNoCostLimit).score, root.bound});
    };
  }

  void expand(std::size_t end) {
    for (std::size_t i = next_; i < end; ++i) {
      if (workers_[0].model.is_won(kept_[i].key, kept_[i].bound)) {
        next_ = i;
        outcome_ = Outcome::kFound;
        return;
      }
    }
    parallel_for(next_, end, [&](Worker& worker, std::size_t i) {
      const Parent<Key> parent{.key = kept_[i].key,
                               .summary = kept_[i].summary,
                               .id = static_cast<std::uint32_t>(i),
                               .score = kept_[i].score};
      const int bound = kept_[i].bound;
      worker.model.propose(parent, bound, cost_limit_ - cost_ - bound, worker.children);
    });
    next_ = end;
    for (Worker& worker : workers_) {
      for (const auto& child : worker.children) {
        const Candidate candidate{child.key, child.parent, child.score, child.bound, child.summary};
        if (child.cost) {
          offer(candidate, cost_ + child.cost);
        } else if (kept_.size() - layer_starts_.back() < 2 * width_ + 64) {
          keep(candidate);
        }
      }
      worker.children.clear();
    }
  }

  void offer(const Candidate& candidate, std::size_t cost) {
    if (cost >= layers_.size()) layers_.resize(cost + 1);
    Layer& layer = layers_[cost];
    if (candidate.score >= layer.cutoff) return;
    layer.candidates.push_back(candidate);
    if (layer.candidates.size() == 2 * kHeld * width_) {
      ranking_.sort_by_score(layer.candidates);
      layer.candidates.resize(kHeld * width_);
      layer.cutoff = layer.candidates.back().score;
    }
  }

  void open_next_layer() {
    if (++cost_ >= static_cast<int>(layers_.size())) {
      outcome_ = Outcome::kExhausted;
      return;
    }
    auto finalists = choose_finalists(std::move(layers_[cost_].candidates));
    sort_for_variety(finalists, Model::kCrowding);
    finalists.resize(std::min(width_, finalists.size()));
    layer_starts_.push_back(kept_.size());
    for (const Candidate& finalist : finalists) keep(finalist);
  }

  // Returns the best candidates that are new and within the cost limit. The others are not marked
  // as seen, so a later layer may take them.
  std::vector<Candidate> choose_finalists(std::vector<Candidate> candidates) {
    sort_for_variety(candidates, Model::kCrowding / 4);
    Index in_layer(budget_);
    in_layer.reserve(candidates.size());
    std::vector<Candidate> finalists;
    const std::size_t wanted = kEvaluated * width_;
    std::size_t evaluated = 0;
    for (std::uint32_t i = 0; i < candidates.size() && evaluated < wanted; ++i) {
      if (insert_if_new(candidates, i, in_layer)) finalists.push_back(candidates[i]);
      // Evaluation may drop some, which makes room for more.
      if (finalists.size() == wanted || i + 1 == candidates.size()) {
        evaluate(finalists, evaluated);
        evaluated = finalists.size();
      }
    }
    return finalists;
  }

  // Adds candidate `i` to `in_layer` and returns true, unless it is there or was kept before.
  bool insert_if_new(const std::vector<Candidate>& candidates, std::uint32_t i, Index& in_layer) {
    const Key& key = candidates[i].key;
    const auto hash = static_cast<std::uint32_t>(key.hash());
    auto& slot =
        in_layer.find(hash, [&](std::uint32_t other) { return candidates[other - 1].key == key; });
    if (slot.number || find_kept(key, hash).number) return false;
    in_layer.fill(slot, hash, i + 1);
    return true;
  }

  // Gives the finalists from `first` on their true bounds, and drops those beyond the cost limit.
  void evaluate(std::vector<Candidate>& finalists, std::size_t first) {
    parallel_for(first, finalists.size(), [&](Worker& worker, std::size_t i) {
      const Evaluation evaluation = worker.model.evaluate(finalists[i].key, cost_limit_ - cost_);
      finalists[i].bound = evaluation.bound;
      finalists[i].score = evaluation.score;
    });
    const auto exceeds_limit = [&](const Candidate& state) {
      return cost_ + state.bound > cost_limit_;
    };
    finalists.erase(std::remove_if(finalists.begin() + first, finalists.end(), exceeds_limit),
                    finalists.end());
  }

  Index::Slot& find_kept(const Key& key, std::uint32_t hash) {
    return seen_->find(hash, [&](std::uint32_t number) { return kept_[number].key == key; });
  }

  void keep(const Candidate& candidate) {
    seen_->reserve(1);
    const auto hash = static_cast<std::uint32_t>(candidate.key.hash());
    auto& slot = find_kept(candidate.key, hash);
    if (slot.number) return;
    if (kept_.size() == kept_.capacity()) budget_.charge(2 * kept_.size() * sizeof(Candidate));
    seen_->fill(slot, hash, static_cast<std::uint32_t>(kept_.size()));
    kept_.push_back(candidate);
  }

  void sort_for_variety(std::vector<Candidate>& candidates, int crowding) {
    ranking_.sort_for_variety(candidates, crowding, [](const Candidate& candidate) {
      return Model::similarity_hash(candidate.key);
    });
  }

  typename Model::Deal deal_;
  std::size_t width_;
  int threads_;
  ThreadPool pool_;
  std::vector<Worker> workers_;
  std::optional<Index> seen_;
  std::vector<Candidate> kept_;  // From number 1, in the order of expansion.
  std::vector<Layer> layers_;
  Ranking<Candidate> ranking_;
  std::size_t next_ = 1;
  std::vector<std::size_t> layer_starts_ = {1};
  int cost_ = 0;
};

}  // namespace fewmoves
