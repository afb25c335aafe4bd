// Memory accounting. Memory is counted before it is allocated, so that a search can stop at its
// limit and still report its bound.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#define FEWMOVES_HAS_MMAP 1
#endif

namespace fewmoves {

// Starts to load an address into the cache. GCC drops a call to a function that only prefetches, as
// having no effect, and the empty statement prevents that.
inline void start_loading(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

class MemoryBudget {
 public:
  explicit MemoryBudget(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

  // Counts the bytes as used, or throws std::bad_alloc if they would pass the limit.
  void charge(std::size_t bytes) {
    if (used_bytes_.fetch_add(bytes) + bytes > limit_bytes_) {
      used_bytes_ -= bytes;
      throw std::bad_alloc();
    }
  }
  void release(std::size_t bytes) { used_bytes_ -= bytes; }
  std::size_t used_bytes() const { return used_bytes_; }
  std::size_t limit_bytes() const { return limit_bytes_; }

 private:
  std::size_t limit_bytes_;
  std::atomic<std::size_t> used_bytes_{0};
};

// Zeroed memory. Large blocks ask for huge pages: hash probes are random, and would otherwise miss
// the address cache as well as the data cache.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes) {
#ifdef FEWMOVES_HAS_MMAP
    if (bytes >= kMinMapped) {
      void* mapped = mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (mapped == MAP_FAILED) throw std::bad_alloc();
      base_ = {mapped, Release{bytes + kHugePage}};
      const auto address = reinterpret_cast<std::uintptr_t>(mapped);
      data_ = reinterpret_cast<void*>((address + kHugePage - 1) & ~(kHugePage - 1));
#ifdef MADV_HUGEPAGE
      madvise(data_, bytes & ~(kHugePage - 1), MADV_HUGEPAGE);
#endif
      return;
    }
#endif
    base_ = {data_ = std::calloc(bytes, 1), Release{0}};
    if (!data_) throw std::bad_alloc();
  }

  void* data() const { return data_; }

 private:
  static constexpr std::size_t kHugePage = std::size_t{2} << 20;
  // Larger blocks are mapped, since the heap may keep freed memory, separately for each thread.
  static constexpr std::size_t kMinMapped = std::size_t{256} << 10;

  struct Release {
    std::size_t mapped_bytes;
    void operator()(void* base) const {
#ifdef FEWMOVES_HAS_MMAP
      if (mapped_bytes) return static_cast<void>(munmap(base, mapped_bytes));
#endif
      std::free(base);
    }
  };

  std::unique_ptr<void, Release> base_{nullptr, Release{0}};
  void* data_ = nullptr;
};

// A zeroed array of plain values, charged to a budget for as long as it lives.
template <class T>
class Block {
 public:
  Block(MemoryBudget& budget, std::size_t size)
      : charge_((budget.charge(size * sizeof(T)), &budget), Refund{size * sizeof(T)}),
        pages_(size * sizeof(T)),
        size_(size) {}

  T& operator[](std::size_t index) const { return static_cast<T*>(pages_.data())[index]; }
  std::size_t size() const { return size_; }

 private:
  struct Refund {
    std::size_t bytes;
    void operator()(MemoryBudget* budget) const { budget->release(bytes); }
  };

  std::unique_ptr<MemoryBudget, Refund> charge_;
  Pages pages_;
  std::size_t size_;
};

// An allocator that charges a budget, for standard containers.
template <class T>
struct ChargedAllocator {
  using value_type = T;

  ChargedAllocator(MemoryBudget& charged) : budget(&charged) {}
  template <class Other>
  ChargedAllocator(const ChargedAllocator<Other>& other) : budget(other.budget) {}
  bool operator==(const ChargedAllocator&) const = default;

  T* allocate(std::size_t size) {
    budget->charge(size * sizeof(T));
    return std::allocator<T>().allocate(size);
  }
  void deallocate(T* items, std::size_t size) {
    std::allocator<T>().deallocate(items, size);
    budget->release(size * sizeof(T));
  }

  MemoryBudget* budget;
};

template <class T>
using ChargedVector = std::vector<T, ChargedAllocator<T>>;

}  // namespace fewmoves
