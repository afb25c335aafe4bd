// Compiles a hot routine twice, for any processor and for AVX2, and chooses at run time.
#pragma once

// Clang's `flatten` inlines only one level of calls, so every function on the way needs it. Include
// the code that is dispatched between these two.
#ifdef __clang__
#define FEWMOVES_BEGIN_DISPATCHED \
  _Pragma("clang attribute push(__attribute__((flatten)), apply_to = function)")
#define FEWMOVES_END_DISPATCHED _Pragma("clang attribute pop")
#else
#define FEWMOVES_BEGIN_DISPATCHED
#define FEWMOVES_END_DISPATCHED
#endif

// With a sanitizer's checks in them, routines that are inlined whole take many minutes to compile.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define FEWMOVES_FLATTEN
#else
#define FEWMOVES_FLATTEN [[gnu::flatten]]
#endif

namespace fewmoves {

template <class Work>
FEWMOVES_FLATTEN auto run_portably(Work& work) {
  return work();
}

#if defined(__x86_64__)
inline bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

// `flatten` inlines all that the work calls, so all of it is compiled for this target. Every
// processor with those instructions has lzcnt too.
template <class Work>
FEWMOVES_FLATTEN [[gnu::target("avx2,bmi,bmi2,lzcnt,popcnt")]] auto run_with_avx2(Work& work) {
  return work();
}
#else
inline bool has_avx2() { return false; }

template <class Work>
auto run_with_avx2(Work& work) {
  return run_portably(work);
}
#endif

template <class Work>
auto dispatch(bool use_avx2, Work work) {
  return use_avx2 ? run_with_avx2(work) : run_portably(work);
}

}  // namespace fewmoves
