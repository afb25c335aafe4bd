// Picks lanes of two vectors by their numbers, which run on from the first into the second.
#pragma once

#ifdef __clang__
#define FEWMOVES_SHUFFLE(Type, first, second, ...) \
  __builtin_shufflevector(first, second, __VA_ARGS__)
#else
#define FEWMOVES_SHUFFLE(Type, first, second, ...) \
  __builtin_shuffle(first, second, Type{__VA_ARGS__})
#endif
