// C11 atomics and cl_ext_float_atomics. The order and the scope are nearly always constants, so the choices fold.
#include "overloads.h"
#include "scopes.h"

// On x86 every order above relaxed gives the same instruction for anything but a store, and on Arm nearly the same.
#define IN_ORDER(OPERATION, ...)                                                                                       \
  (order == memory_order_relaxed ? OPERATION(__VA_ARGS__, __ATOMIC_RELAXED) : OPERATION(__VA_ARGS__, __ATOMIC_SEQ_CST))

#define OBJECT(T, SPACE) volatile SPACE atomic_##T *object
#define BITS_AT(T, SPACE) (SPACE UNSIGNED(T, ) *)object
#define LIST(...) __VA_ARGS__

// The forms that leave out the scope, or the order too. PARAMETERS and ARGUMENTS are lists in parentheses.
#define DEFINE_DEFAULTS(R, NAME, PARAMETERS, ARGUMENTS)                                                                \
  BUILTIN R NAME##_explicit(LIST PARAMETERS, memory_order order) {                                                     \
    return NAME##_explicit(LIST ARGUMENTS, order, memory_scope_device);                                                \
  }                                                                                                                    \
  BUILTIN R NAME PARAMETERS { return NAME##_explicit(LIST ARGUMENTS, memory_order_seq_cst, memory_scope_device); }

#define DEFINE_STORE_BITS(T, SPACE)                                                                                    \
  HELPER void store_bits(SPACE T *p, T bits, memory_order order, memory_scope scope) {                                 \
    if (order == memory_order_relaxed)                                                                                 \
      __atomic_store_n(p, bits, __ATOMIC_RELAXED);                                                                     \
    else if (order == memory_order_seq_cst && spans_threads(scope))                                                    \
      __atomic_store_n(p, bits, __ATOMIC_SEQ_CST);                                                                     \
    else                                                                                                               \
      __atomic_store_n(p, bits, __ATOMIC_RELEASE);                                                                     \
  }
FOR_UNSIGNED_TYPES(FOR_SHARED_SPACES, DEFINE_STORE_BITS)

#define DEFINE_ACCESSES(T, SPACE)                                                                                      \
  BUILTIN void atomic_init(OBJECT(T, SPACE), T value) { *(SPACE T *)object = value; }                                  \
  BUILTIN T atomic_load_explicit(OBJECT(T, SPACE), memory_order order, UNUSED memory_scope scope) {                    \
    const UNSIGNED(T, ) bits = IN_ORDER(__atomic_load_n, BITS_AT(T, SPACE));                                           \
    return AS(T, bits);                                                                                                \
  }                                                                                                                    \
  BUILTIN void atomic_store_explicit(OBJECT(T, SPACE), T value, memory_order order, memory_scope scope) {              \
    store_bits(BITS_AT(T, SPACE), AS(UNSIGNED(T, ), value), order, scope);                                             \
  }                                                                                                                    \
  BUILTIN T atomic_exchange_explicit(OBJECT(T, SPACE), T value, memory_order order, UNUSED memory_scope scope) {       \
    const UNSIGNED(T, ) bits = IN_ORDER(__atomic_exchange_n, BITS_AT(T, SPACE), AS(UNSIGNED(T, ), value));             \
    return AS(T, bits);                                                                                                \
  }                                                                                                                    \
  DEFINE_DEFAULTS(T, atomic_load, (OBJECT(T, SPACE)), (object))                                                        \
  DEFINE_DEFAULTS(void, atomic_store, (OBJECT(T, SPACE), T value), (object, value))                                    \
  DEFINE_DEFAULTS(T, atomic_exchange, (OBJECT(T, SPACE), T value), (object, value))

// The order for failure is never the stronger one, and the weak form need not fail.
#define COMPARE_EXCHANGE(P, EXPECTED, VALUE, ORDER) __atomic_compare_exchange_n(P, EXPECTED, VALUE, false, ORDER, ORDER)
#define DEFINE_COMPARE_EXCHANGE(NAME, T, SPACE, EXPECTED_SPACE)                                                        \
  BUILTIN bool NAME##_explicit(OBJECT(T, SPACE), EXPECTED_SPACE T *expected, T value, memory_order order,              \
                               UNUSED memory_order failure, UNUSED memory_scope scope) {                               \
    UNSIGNED(T, ) found = AS(UNSIGNED(T, ), *expected);                                                                \
    const bool exchanged = IN_ORDER(COMPARE_EXCHANGE, BITS_AT(T, SPACE), &found, AS(UNSIGNED(T, ), value));            \
    if (!exchanged)                                                                                                    \
      *expected = AS(T, found);                                                                                        \
    return exchanged;                                                                                                  \
  }                                                                                                                    \
  BUILTIN bool NAME##_explicit(OBJECT(T, SPACE), EXPECTED_SPACE T *expected, T value, memory_order order,              \
                               memory_order failure) {                                                                 \
    return NAME##_explicit(object, expected, value, order, failure, memory_scope_device);                              \
  }                                                                                                                    \
  BUILTIN bool NAME(OBJECT(T, SPACE), EXPECTED_SPACE T *expected, T value) {                                           \
    return NAME##_explicit(object, expected, value, memory_order_seq_cst, memory_order_seq_cst);                       \
  }
#define DEFINE_COMPARE_EXCHANGES(NAME, T)                                                                              \
  DEFINE_COMPARE_EXCHANGE(NAME, T, generic, generic)                                                                   \
  DEFINE_FOR_NAMED_SPACES(NAME, T, global)                                                                             \
  DEFINE_FOR_NAMED_SPACES(NAME, T, local)
#define DEFINE_FOR_NAMED_SPACES(NAME, T, SPACE)                                                                        \
  DEFINE_COMPARE_EXCHANGE(NAME, T, SPACE, private)                                                                     \
  DEFINE_COMPARE_EXCHANGE(NAME, T, SPACE, global)                                                                      \
  DEFINE_COMPARE_EXCHANGE(NAME, T, SPACE, local)

#define DEFINE_FETCH(OP, T, OPERAND, SPACE)                                                                            \
  BUILTIN T atomic_fetch_##OP##_explicit(OBJECT(T, SPACE), OPERAND value, memory_order order,                          \
                                         UNUSED memory_scope scope) {                                                  \
    return IN_ORDER(__atomic_fetch_##OP, (SPACE T *)object, (T)value);                                                 \
  }                                                                                                                    \
  DEFINE_DEFAULTS(T, atomic_fetch_##OP, (OBJECT(T, SPACE), OPERAND value), (object, value))

// LLVM would call the C library for the minimum and maximum of halves.
#define DEFINE_HALF_BOUND(OP, IS_BEYOND, SPACE)                                                                        \
  BUILTIN half atomic_fetch_##OP##_explicit(OBJECT(half, SPACE), half value, memory_order order, memory_scope scope) { \
    ushort found = AS(ushort, atomic_load_explicit(object, memory_order_relaxed, scope)), bound;                       \
    do                                                                                                                 \
      bound = (isnan(AS(half, found)) | IS_BEYOND(value, AS(half, found))) ? AS(ushort, value) : found;                \
    while (!IN_ORDER(COMPARE_EXCHANGE, BITS_AT(half, SPACE), &found, bound));                                          \
    return AS(half, found);                                                                                            \
  }                                                                                                                    \
  DEFINE_DEFAULTS(half, atomic_fetch_##OP, (OBJECT(half, SPACE), half value), (object, value))

#define DEFINE_ARITHMETIC(T)                                                                                           \
  FOR_SHARED_SPACES(DEFINE_ACCESSES, T)                                                                                \
  FOR_SHARED_SPACES(DEFINE_FETCH, add, T, T)                                                                           \
  FOR_SHARED_SPACES(DEFINE_FETCH, sub, T, T)
#define DEFINE_CORE(T)                                                                                                 \
  DEFINE_ARITHMETIC(T)                                                                                                 \
  FOR_SHARED_SPACES(DEFINE_FETCH, min, T, T)                                                                           \
  FOR_SHARED_SPACES(DEFINE_FETCH, max, T, T)                                                                           \
  DEFINE_COMPARE_EXCHANGES(atomic_compare_exchange_strong, T)                                                          \
  DEFINE_COMPARE_EXCHANGES(atomic_compare_exchange_weak, T)
#define DEFINE_INTEGER(T)                                                                                              \
  DEFINE_CORE(T)                                                                                                       \
  FOR_SHARED_SPACES(DEFINE_FETCH, and, T, T)                                                                           \
  FOR_SHARED_SPACES(DEFINE_FETCH, or, T, T)                                                                            \
  FOR_SHARED_SPACES(DEFINE_FETCH, xor, T, T)
DEFINE_INTEGER(int)
DEFINE_INTEGER(uint)
DEFINE_INTEGER(long)
DEFINE_INTEGER(ulong)
DEFINE_CORE(float)
DEFINE_CORE(double)
DEFINE_ARITHMETIC(half)
FOR_SHARED_SPACES(DEFINE_HALF_BOUND, min, isless)
FOR_SHARED_SPACES(DEFINE_HALF_BOUND, max, isgreater)

// Clang's table of builtins mistakenly gives the stored half an atomic type.
#define DEFINE_HALF_STORE(SPACE)                                                                                       \
  HELPER void store_half(OBJECT(half, SPACE), private void *value, memory_order order, memory_scope scope) {           \
    store_bits(BITS_AT(half, SPACE), *(private ushort *)value, order, scope);                                          \
  }                                                                                                                    \
  BUILTIN void atomic_store_explicit(OBJECT(half, SPACE), atomic_half value, memory_order order, memory_scope scope) { \
    store_half(object, &value, order, scope);                                                                          \
  }                                                                                                                    \
  BUILTIN void atomic_store_explicit(OBJECT(half, SPACE), atomic_half value, memory_order order) {                     \
    store_half(object, &value, order, memory_scope_device);                                                            \
  }                                                                                                                    \
  BUILTIN void atomic_store(OBJECT(half, SPACE), atomic_half value) {                                                  \
    store_half(object, &value, memory_order_seq_cst, memory_scope_device);                                             \
  }
FOR_SHARED_SPACES(DEFINE_HALF_STORE)

// An atomic_uintptr_t moves by a ptrdiff_t.
FOR_SHARED_SPACES(DEFINE_FETCH, add, ulong, long)
FOR_SHARED_SPACES(DEFINE_FETCH, sub, ulong, long)

// An atomic_flag is an atomic_int.
#define DEFINE_FLAG(SPACE)                                                                                             \
  BUILTIN bool atomic_flag_test_and_set_explicit(OBJECT(flag, SPACE), memory_order order, memory_scope scope) {        \
    return atomic_exchange_explicit(object, 1, order, scope);                                                          \
  }                                                                                                                    \
  BUILTIN void atomic_flag_clear_explicit(OBJECT(flag, SPACE), memory_order order, memory_scope scope) {               \
    atomic_store_explicit(object, 0, order, scope);                                                                    \
  }                                                                                                                    \
  DEFINE_DEFAULTS(bool, atomic_flag_test_and_set, (OBJECT(flag, SPACE)), (object))                                     \
  DEFINE_DEFAULTS(void, atomic_flag_clear, (OBJECT(flag, SPACE)), (object))
FOR_SHARED_SPACES(DEFINE_FLAG)
