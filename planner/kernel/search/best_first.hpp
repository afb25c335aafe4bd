// The exact search: A*, in rounds that threads share and that the caller can stop between.
//
// A state's estimate is its cost so far plus its bound. The lowest estimate of any open state is
// the search's lower bound, and never falls. It needs the model's bound to be:
//
//   - Admissible: never more than the cost of the cheapest win. So no state on a plan has an
//     estimate above that plan's cost, and one beyond the cost limit can be dropped.
//   - Consistent: a step lowers it by no more than the step costs. So a child's estimate is at
//     least its parent's. A lower one would be filed where the search no longer looks, and lost.
//   - A function of the state alone, whatever the path, and never cut short to save time. It is not
//     stored, but handed back to the model as the estimate less the cost.
//
// A model may leave children out, so long as a shortest plan within the cost limit survives once
// all that it does return have been expanded. Then, if every estimate below 30 has been expanded
// with no win, no plan costs less than 30, and a win at 30 is a shortest one.
//
// Half of the rounds expand the lowest estimate. The others sweep ahead for a shorter plan
// (sweep.hpp), which lowers the cost limit. The argument holds whatever they expand.
//
// A state may be reached again more cheaply. The old copy is then marked as superseded, and the new
// one is opened with its own parent and summary. If a sweep has expanded the old copy, its children
// stay: their paths are real, only dearer. An arrival that is no cheaper is dropped with its
// summary (freecell/history.hpp says why any one summary will do). So a copy of least cost is never
// superseded, its path runs through such copies alone, and it is expanded once.
//
// Each thread owns the states whose hash falls to it. In a round every thread first expands states
// and posts their children to the owners, then stores its own post. So shards are read in the first
// half and changed in the second, and need no lock. The lowest estimate moves on only between
// rounds, so the argument holds for any number of threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>

#include "search/known_bounds.hpp"
#include "search/search.hpp"
#include "search/shard.hpp"
#include "search/sweep.hpp"
#include "search/thread_pool.hpp"

namespace fewmoves {

template <class Model>
class BestFirst : public Search {
 public:
  using Key = typename Model::Key;

  // Searches from `start`, by default the deal. In a series it reads and raises `known`.
  BestFirst(const typename Model::Deal& deal, int threads, std::size_t memory_bytes,
            std::optional<Key> start = {}, std::shared_ptr<KnownBounds<Key>> known = {})
      : Search(memory_bytes),
        known_(std::move(known)),
        threads_(ThreadPool::affordable(threads, memory_bytes)),
        pool_(threads_) {
    try {
      budget_.charge((threads_ - 1) * ThreadPool::kBytesPerThread);
      const Model model(deal, budget_, threads_);
      for (int i = 0; i < threads_; ++i) {
        workers_.push_back(std::make_unique<Worker>(model, budget_, threads_));
        if constexpr (requires { requires Model::kAlwaysVariesSweeps; })
          workers_.back()->crowding.emplace();
      }
      auto root = workers_[0]->model.root();
      if (start) root = {*start, 0, workers_[0]->model.bound(*start)};
      estimate_ = root.bound;
      post(*workers_[0], root, 0);
      for (int i = 0; i < threads_; ++i) collect(i);
    } catch (const std::bad_alloc&) {
      outcome_ = Outcome::kOutOfMemory;
    }
  }

  void prefer_plans() override {
    sweep_ = Sweep(kSweepsForPlans);
    for (auto& worker : workers_) worker->crowding.emplace();
  }

  // The lowest open estimate: every state of a lower one has been expanded.
  int lower_bound() const override {
    return outcome_ == Outcome::kExhausted ? cost_limit_ + 1 : estimate_;
  }

  std::uint64_t expansions() const override {
    std::uint64_t total = 0;
    for (const auto& worker : workers_) total += worker->expansions;
    return total;
  }

  bool has_plan() const override { return win_.cost <= cost_limit_; }

  Plan plan() override {
    std::vector<Key> path;
    for (std::uint32_t id = win_.id; id != Store::kNoParent; id = node(id).parent) {
      path.push_back(node(id).key);
    }
    std::reverse(path.begin(), path.end());
    return workers_[0]->model.moves(path);
  }

 private:
  using Store = Shard<Key>;

  // A smaller round runs on one thread, as waking the others would take longer.
  static constexpr std::uint32_t kMinParallelRound = 24;

  struct Win {
    int cost = kNoCostLimit + 1;
    std::uint32_t id = Store::kNoParent;
  };
  struct alignas(64) Mailbox {
    std::vector<typename Store::Arrival> arrivals;
  };
  struct Worker {
    Worker(const Model& first, MemoryBudget& budget, int threads)
        : shard(budget, ~std::uint32_t{0} / threads), model(first), outboxes(threads) {}
    Store shard;
    Model model;
    std::vector<typename Store::Batch> batches;
    std::vector<Parent<Key>> parents;
    std::vector<Child<Key>> children;
    std::vector<Mailbox> outboxes;
    std::optional<Crowding> crowding;
    std::uint64_t expansions = 0;
    Win win;
    std::uint32_t first_under_limit = 0;  // States from this number on were stored under the limit.
    alignas(64) std::atomic<std::size_t> next_batch{0};
  };

  // Answers a model's questions about the rivals of children whose parents have this cost.
  struct Stored {
    const BestFirst& search;
    int parent_cost;

    const Store& shard_of(const Rival<Key>& rival) const {
      return search.workers_[search.owner_of(rival.hash)]->shard;
    }
    void start(Rival<Key>& rival) const {
      rival.hash = rival.key.hash();
      shard_of(rival).prefetch(rival);
    }
    void follow(Rival<Key>& rival) const { shard_of(rival).guess(rival); }
    bool is_beaten(const Rival<Key>& rival) const {
      return (*rival.found == rival.key) & (rival.found_cost <= parent_cost + rival.max_cost);
    }
  };

  int owner_of(std::uint64_t hash) const { return static_cast<int>((hash >> 32) * threads_ >> 32); }

  // Finds a state by its id, which combines its shard and its number in that shard.
  const typename Store::Node& node(std::uint32_t id) const {
    return workers_[id % threads_]->shard.node(id / threads_);
  }

  void work(std::uint64_t max_states) override {
    if (std::exchange(last_limit_, limit()) != limit()) {
      for (auto& worker : workers_) worker->first_under_limit = worker->shard.next_chunk_start();
    }
    run_round(max_states);
    if (known_ && outcome_ != Outcome::kRunning) record_bounds();
  }

  void record_bounds() {
    for (const auto& worker : workers_) {
      worker->shard.for_each_taken([&](auto states, int cost) {
        for (const auto& state : states) known_->prefetch(state.key);
        for (const auto& state : states) known_->raise(state.key, lower_bound() - cost);
      });
    }
  }

  // The cost limit, lowered to just under the best plan found so far.
  int limit() const { return std::min(cost_limit_, win_.cost - 1); }

  // With no cost limit a state has too many children for a sweep to pay.
  bool may_sweep() const { return Model::kHasPenalties && limit() < kNoCostLimit; }

  void run_round(std::uint64_t max_states) {
    // Small rounds reach a win sooner; large ones spend less time waiting for other threads.
    const auto round_size = static_cast<std::uint32_t>(std::min(
        max_states, std::clamp<std::uint64_t>(expansions() / 64, 32, threads_ > 1 ? 2048 : 512)));
    if (may_sweep() && sweep_.is_due(expansions()) && sweep_on(round_size)) return;
    const auto take_lowest = [&](Worker& worker) {
      return worker.shard.take_by_estimate(estimate_, round_size, worker.batches);
    };
    if (estimate_ <= limit() && !expand_round(take_lowest)) ++estimate_;
    const auto reaches_estimate = [&](auto& worker) {
      return worker->shard.estimate_end() > estimate_;
    };
    if (estimate_ > limit() || std::none_of(workers_.begin(), workers_.end(), reaches_estimate)) {
      outcome_ = has_plan() ? Outcome::kFound : Outcome::kExhausted;
    }
  }

  // Runs the next round of the sweep. Returns false if there is no state to expand.
  bool sweep_on(std::uint32_t max_states) {
    const auto take_best = [&](Worker& worker) {
      const std::uint32_t share =
          std::min(max_states, (sweep_.round_size() + threads_ - 1) / threads_);
      return worker.shard.take_by_cost(sweep_.cost(), limit(), share, worker.batches);
    };
    for (int cost = 0; cost <= limit(); ++cost) {
      const std::uint32_t taken = expand_round(take_best);
      sweep_.record_round(taken, limit(), expansions());
      if (taken) return true;
    }
    return false;
  }

  // Expands the states that take(worker) puts in each worker's batches, and returns their number.
  template <class Take>
  std::uint32_t expand_round(Take take) {
    std::uint32_t taken = 0;
    for (auto& worker : workers_) {
      worker->batches.clear();
      worker->next_batch = 0;
      taken += take(*worker);
    }
    if (threads_ == 1 || taken < kMinParallelRound) {
      expand_batches(0);
      for (int thread = 0; thread < threads_; ++thread) collect(thread);
    } else {
      pool_.run([this](int thread) { expand_batches(thread); });
      pool_.run([this](int thread) { collect(thread); });
    }
    for (const auto& worker : workers_) {
      if (worker->win.cost < win_.cost) win_ = worker->win;
    }
    return taken;
  }

  // Expands this thread's batches, and then any that the other threads have not started.
  void expand_batches(int thread) {
    Worker& worker = *workers_[thread];
    for (int turn = 0; turn < threads_; ++turn) {
      const int owner = (thread + turn) % threads_;
      Worker& source = *workers_[owner];
      for (std::size_t i; (i = source.next_batch++) < source.batches.size();) {
        expand(worker, owner, source.batches[i]);
      }
    }
  }

  void expand(Worker& worker, int owner, typename Store::Batch batch) {
    const int bound = batch.estimate - batch.cost;
    worker.parents.clear();
    for (std::uint32_t i = 0; known_ && i < batch.count; ++i) {
      known_->prefetch(workers_[owner]->shard.node(batch.first + i).key);
    }
    for (std::uint32_t number = batch.first; number < batch.first + batch.count; ++number) {
      const auto& state = workers_[owner]->shard.node(number);
      const std::uint32_t id = number * threads_ + owner;
      if (state.is_superseded) continue;
      // Like the model's bound, this drops no state of a plan within the cost limit.
      if (known_ && batch.cost + known_->bound(state.key) > limit()) continue;
      if (!worker.model.is_won(state.key, bound)) {
        worker.parents.push_back(
            {state.key, state.summary, id, 0, number < workers_[owner]->first_under_limit});
      } else if (batch.cost < worker.win.cost) {
        worker.win = {batch.cost, id};
      }
    }
    worker.expansions += worker.parents.size();
    worker.children.clear();
    worker.model.expand(worker.parents, bound, limit() - batch.estimate, Stored{*this, batch.cost},
                        worker.children);
    for (const auto& child : worker.children) post(worker, child, batch.cost);
  }

  void post(Worker& worker, const Child<Key>& child, int parent_cost) {
    const std::uint64_t hash = child.key.hash();
    auto& arrival = worker.outboxes[owner_of(hash)].arrivals.emplace_back();
    arrival.node.key = child.key;
    arrival.node.summary = child.summary;
    arrival.node.parent = child.parent;
    arrival.hash = static_cast<std::uint32_t>(hash);
    arrival.cost = static_cast<std::int16_t>(parent_cost + child.cost);
    arrival.estimate = static_cast<std::int16_t>(arrival.cost + child.bound);
    arrival.penalty = penalty_of(worker, child);
  }

  // The child's priority penalty. It is zero without sweeps, since each penalty has chunks of its
  // own, which would waste memory.
  int penalty_of(Worker& worker, const Child<Key>& child) const {
    if constexpr (Model::kHasPenalties) {
      if (!may_sweep()) return 0;
      const int crowding =
          worker.crowding ? worker.crowding->penalty(Model::similarity_hash(child.key)) : 0;
      return std::min(child.penalty + crowding, kMaxPenalty);
    }
    return 0;
  }

  void collect(int thread) {
    for (auto& sender : workers_) {
      auto& arrivals = sender->outboxes[thread].arrivals;
      workers_[thread]->shard.store(arrivals);
      arrivals.clear();
    }
  }

  std::shared_ptr<KnownBounds<Key>> known_;
  int threads_;
  std::vector<std::unique_ptr<Worker>> workers_;
  ThreadPool pool_;
  int estimate_ = 0;
  int last_limit_ = kNoCostLimit;
  Sweep sweep_{kSweepsForProof};
  Win win_;
};

}  // namespace fewmoves
